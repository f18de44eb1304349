"""Reading a model's reply into answers, whatever shape it chose."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec

from skilldoctor.checks.security.redact import redact
from skilldoctor.util.errors import UserError
from skilldoctor.util.json_reply import json_readings
from skilldoctor.util.text import in_words, printable

MAX_CHARACTERS = 1_000_000

_IDS = ("id", "check_id", "question_id", "check", "question")
_RATIOS = ("ratio", "score", "status", "verdict")
_WORDS = {"pass": 1, "yes": 1, "high": 0.9, "medium": 0.7, "partial": 0.5, "low": 0.4, "fail": 0, "no": 0}
_MOST_QUOTES = 10
_LONGEST_TEXT = 2000
_DEEPEST = 8


class JudgeAnswer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The judge's answer to one rubric question."""

    id: str
    ratio: float | None
    """None when the model could not tell, or gave no number from 0 to 1."""
    evidence: tuple[str, ...] = ()
    reason: str = ""
    fix: str = ""
    confidence: float | None = None


class JudgeReply(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that was read from one reply of the judge."""

    answers: tuple[JudgeAnswer, ...] = ()
    aimed_at_judge: tuple[str, ...] = ()
    """Quotes of text that tells a reviewer what to say."""
    unasked: tuple[str, ...] = ()
    """Ids that were answered and belong to no question."""


def read_reply(text: str, asked: Collection[str], lang: str = "en") -> JudgeReply:
    """Read the answers to the questions whose ids are `asked`, or refuse a reply that has none."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"the answers are longer than {MAX_CHARACTERS:,} characters, which is the limit")
    reply = max((_reply(values, asked, lang) for values in json_readings(text)), key=lambda each: len(each.answers))
    if reply.answers:
        return reply
    if reply.unasked:
        raise UserError(
            f"these answers are to other questions, such as {in_words(reply.unasked, 3)}. "
            "Choose the rubric and domain that the prompt was exported with"
        )
    raise UserError("found no answers. Expected JSON with an `id` and a `ratio` for each question of the prompt")


def _reply(values: list[Any], asked: Collection[str], lang: str) -> JudgeReply:
    found: dict[str, Mapping[str, Any]] = {}
    aimed: tuple[str, ...] = ()
    for key, fields in _objects(values, "", _DEEPEST):
        aimed = _texts(fields.get("aimed_at_judge")) or aimed
        if any(isinstance(fields.get(name, []), str | int | float | None) for name in _RATIOS):
            ids = [id.strip() for name in _IDS if isinstance(id := fields.get(name), str)]
            # A model that corrects itself means its last word.
            found[next((id for id in (*ids, key) if id in asked), (*ids, key)[0])] = fields
    answers = tuple(_answer(id, found[id], lang) for id in asked if id in found)
    return JudgeReply(answers, aimed, tuple(_clean(id) for id in found if id and id not in asked)[:100])


def _objects(value: Any, key: str, depth: int) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each object, with the key that it stands under."""
    if isinstance(value, dict):
        yield key, {name.lower(): item for name, item in value.items()}
    pairs = value.items() if isinstance(value, dict) else [("", v) for v in value] if isinstance(value, list) else []
    for name, item in pairs if depth else ():
        yield from _objects(item, name.strip(), depth - 1)


def _answer(id: str, fields: Mapping[str, Any], lang: str) -> JudgeAnswer:
    def texts_under(*names: str) -> tuple[str, ...]:
        keys = (f"{name}{ending}" for name in names for ending in ("", f"_{lang}", "_en", "_zh"))
        return next(filter(None, (_texts(fields.get(key)) for key in keys)), ())

    ratio = _share(next(fields[name] for name in _RATIOS if name in fields))
    quotes, evidence = texts_under("quotes", "quote"), texts_under("evidence")
    reason = texts_under("reason", "reasoning", "explanation") or (evidence if quotes else ())
    fix = texts_under("fix", "suggestion")
    return JudgeAnswer(id, ratio, quotes or evidence, " ".join(reason), " ".join(fix), _share(fields.get("confidence")))


def _share(value: Any) -> float | None:
    """A bare 8 or 80 is not guessed at: it could be out of ten or of a hundred."""
    text = str(value).strip().lower()[:40]
    parts = re.fullmatch(r"(\d*\.?\d+) ?(?:(%)|/ ?([1-9]\d*))?", text)
    number = float(parts[1]) / (100 if parts[2] else int(parts[3] or 1)) if parts else _WORDS.get(text, math.nan)
    return float(number) if 0 <= number <= 1 else None


def _texts(value: Any) -> tuple[str, ...]:
    items = value[:_MOST_QUOTES] if isinstance(value, list) else [value]
    texts = (item.get("quote") or item.get("text") if isinstance(item, dict) else item for item in items)
    return tuple(_clean(text) for text in texts if isinstance(text, str) and text.strip())


def _clean(text: str) -> str:
    return redact(printable(text)).strip()[:_LONGEST_TEXT]
