"""A review as JSON."""

from typing import Any

import msgspec

from skilldoctor.report import documents
from skilldoctor.report.documents import Document
from skilldoctor.review.judging import Judgement
from skilldoctor.review.merge import Review
from skilldoctor.review.overlay import Overlay

# These follow from the certificate, so `--verify` can hold a saved review to them.
VERIFIED_KEYS = ("hash", "rubric", "score", "grade", "gate", "pillars", "answered_by", "counted", "answers", "overlay")


def document(result: Review) -> Document:
    return {
        **documents.card(result.card),
        "answered_by": result.answered_by,
        "counted": result.counted,
        "answers": [_answer(each) for each in result.judgements],
        "overlay": result.overlay and _overlay(result.overlay),
        "market": _plain(result.market),
        "certificate": _plain(result.certificate),
        **documents.bill(result.bill),
    }


def _answer(judged: Judgement) -> Document:
    answer = judged.answer
    return {
        "id": judged.check.id,
        "question": judged.check.ask,
        "status": judged.standing.value,
        "counted": judged.share is not None,
        "why_not": judged.why_not or None,
        "ratio": answer and answer.ratio,
        "share": judged.share,
        "confidence": answer and answer.confidence,
        "evidence": [{"quote": quote.text, "file": quote.file, "line": quote.line} for quote in judged.quotes],
        "reason": judged.reason,
        "fix": answer.fix if answer else "",
    }


def _overlay(overlay: Overlay) -> Document:
    return {
        "domain": overlay.domain,
        "scenario": overlay.scenario and overlay.scenario.id,
        "score": overlay.score,
        "grade": overlay.grade,
        "readiness": overlay.readiness,
        "risk": overlay.risk,
        "pillars": [documents.pillar(each) for each in overlay.pillars],
        "suggestions": [documents.suggestion(each) for each in overlay.suggestions],
    }


def _plain(value: msgspec.Struct | None) -> Any:
    return msgspec.to_builtins(value)
