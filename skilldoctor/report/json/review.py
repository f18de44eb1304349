"""A review as JSON."""

from typing import Any

import msgspec

from skilldoctor.report.json import documents
from skilldoctor.report.json.documents import Document
from skilldoctor.review.evidence import CheckedAnswer
from skilldoctor.review.result import TOOL, DomainScore, Review

# Another release may word or find other things, and has to agree only on these.
_LASTING_KEYS = ("hash", "rubric", "score", "grade", "gate", "answered_by", "counted")


def review_document(result: Review) -> Document:
    rest = {"market": msgspec.to_builtins(result.market), "certificate": msgspec.to_builtins(result.certificate)}
    return _certified(result) | rest | documents.run_cost(result.cost)


def edited_keys(saved: Document, review: Review) -> list[str]:
    """The keys in which a saved document departs from the review that its certificate gives."""
    expected = documents.finalize(_certified(review))
    keys = expected if review.certificate.tool == TOOL else _LASTING_KEYS
    return [key for key in keys if key != "path" and _placeless(saved.get(key)) != _placeless(expected[key])]


def _placeless(value: Any) -> Any:
    """A skill may be verified in another folder."""
    if isinstance(value, dict):
        return {key: _placeless(item) for key, item in value.items() if key != "path"}
    return list(map(_placeless, value)) if isinstance(value, list) else value


def _certified(result: Review) -> Document:
    """All that follows from the certificate."""
    return {
        **documents.card(result.card),
        "answered_by": result.answered_by,
        "counted": result.counted,
        "answers": [_answer(each) for each in result.judgements],
        "overlay": result.overlay and _overlay(result.overlay),
    }


def _answer(judged: CheckedAnswer) -> Document:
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


def _overlay(overlay: DomainScore) -> Document:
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
