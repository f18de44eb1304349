"""Deciding which answers count, by looking up their quotes in the skill's files."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from skilldoctor.checks.rules.layout import is_text
from skilldoctor.checks.security.redact import redact
from skilldoctor.review.answers import JudgeAnswer
from skilldoctor.scoring.results import CheckOutcome
from skilldoctor.scoring.schema import Check
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import printable, shorten

MIN_WORDS = 3
_MIN_LETTERS = 10

_WIDE = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_WIDE}]|[^\W_{_WIDE}]+")
_GAP = re.compile(r"\.{3,}|…|\*{4,}|\[(?:redacted|masked)\]", re.IGNORECASE)
_PLACE = re.compile(r"\A\s*(?:[\w./-]+\.\w+(?::\d+|,? line \d+)?|line \d+):\s+", re.IGNORECASE)


@dataclass(frozen=True)
class Quote:
    """A passage that was found in one of the skill's files."""

    text: str
    file: str
    line: int


def shown_text(file: File) -> str:
    """A file's text as the judge sees it. Secrets are masked, and lines stay where they were."""
    return printable(redact(file.text.replace("\r\n", "\n")))


def is_trivial(quote: str) -> bool:
    """Whether a quote is short enough to stand in any text. Two characters of Chinese or Japanese are one word."""
    longest = max((_words(part) for part in _GAP.split(quote)), key=len)
    wide = sum(bool(re.match(f"[{_WIDE}]", word)) for word in longest)
    return len(longest) - wide / 2 < MIN_WORDS or sum(map(len, longest)) + wide < _MIN_LETTERS


class QuoteFinder:
    """Finds quotes by their words and order alone, since models change spacing, case, punctuation and markup."""

    def __init__(self, skill: Skill) -> None:
        self._files = [_FileWords(file) for file in skill.files if is_text(file)]

    def find(self, quote: str) -> Quote | None:
        for text in dict.fromkeys([quote, _PLACE.sub("", quote), quote.replace("\\n", "\n")]):
            parts = [f" {' '.join(words)} " for part in _GAP.split(text) if (words := _words(part))]
            for file in self._files if parts else ():
                if line := file.line_of(parts):
                    return Quote(text, file.path, line)
        return None


class _FileWords:
    def __init__(self, file: File) -> None:
        self._file = file
        self.path = file.path

    @cached_property
    def _text(self) -> str:
        return _folded(shown_text(self._file))

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(_WORD.findall(self._text))} "

    def line_of(self, parts: list[str]) -> int | None:
        """Where the first part starts, if the others follow it."""
        places: list[int] = []
        position = 0
        for part in parts:
            if (found := self._joined.find(part, position)) < 0:
                return None
            places.append(found)
            position = found + len(part) - 1
        before = self._joined.count(" ", 0, places[0])
        first = next(word for index, word in enumerate(_WORD.finditer(self._text)) if index == before)
        return self._text.count("\n", 0, first.start()) + 1


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(text: str) -> list[str]:
    return _WORD.findall(_folded(text))


MOST_UNQUOTED = 0.5

# Below each confidence, the most that an answer can earn.
_CEILINGS = ((0.5, 0.72), (0.65, 0.82), (0.8, 0.9))
_UNSTATED_CONFIDENCE = 0.7
_QUOTED = re.compile(r"""(?s)"(.+?)"|“(.+?)”|「(.+?)」|`(.+?)`|(?<!\w)['‘](.+?)['’](?!\w)""")
# A remark on what the skill lacks, as in "No step covers failure". A negation alone may be part of an invented quote.
_TELLS_OF_ABSENCE = re.compile(
    r"""\W*(?: no(?!\ such) | none | nothing | nowhere | missing | lacks? | there\ (?:is|are)\ no(?:thing)?(?!\ such)
        | not\ (?:found|mentioned|stated|given|covered|present)
        | (?:it|(?:the\ |this\ )?(?:skill(?:\.md)?|body|description|file))
          \ (?:lacks|omits|never|does\ not|doesn['’]t|\w+s\ no(?:thing)?)
    )\b | .{0,8}?(?:没有|未|缺少|缺乏)""",
    re.IGNORECASE | re.VERBOSE,
)


class AnswerStatus(StrEnum):
    """Whether an answer counts, or why it does not."""

    COUNTED = "counted"
    INVENTED = "invented_quote"
    UNSUPPORTED = "no_evidence"
    UNDECIDED = "undecided"
    UNANSWERED = "unanswered"


@dataclass(frozen=True)
class CheckedAnswer:
    """A question with its answer, after the answer's evidence was looked up."""

    check: Check
    standing: AnswerStatus
    why_not: str = ""
    """Why it is not counted."""
    answer: JudgeAnswer | None = None
    quotes: tuple[Quote, ...] = ()
    reason: str = ""

    @property
    def share(self) -> float | None:
        """The answer's ratio, held down when the model was unsure. None unless it is counted."""
        if self.standing is not AnswerStatus.COUNTED or self.answer is None or self.answer.ratio is None:
            return None
        confidence = _UNSTATED_CONFIDENCE if self.answer.confidence is None else self.answer.confidence
        return min([self.answer.ratio, *(most for below, most in _CEILINGS if confidence < below)])

    @property
    def verdict(self) -> CheckOutcome:
        return CheckOutcome(self.share, self.why_not or self.reason, self.answer.fix if self.answer else "")


def check_answer(
    check: Check, answer: JudgeAnswer | None, sources: QuoteFinder, tainted: Collection[tuple[str, int]]
) -> CheckedAnswer:
    """Decide whether an answer counts. The `tainted` lines are aimed at the judge, and are evidence of nothing."""
    if answer is None:
        return CheckedAnswer(check, AnswerStatus.UNANSWERED, "no answer was given")
    if answer.ratio is None:
        return CheckedAnswer(
            check, AnswerStatus.UNDECIDED, "the answer has no ratio from 0 to 1", answer, (), answer.reason
        )
    claimed, reason = _claims(answer, sources)
    found = {text: sources.find(text) for text in claimed}
    for text, quote in found.items():
        if quote is None:
            return CheckedAnswer(
                check, AnswerStatus.INVENTED, f'"{shorten(text, 80)}" is not in the files', answer, (), reason
            )
    quotes = tuple(q for q in found.values() if q and not is_trivial(q.text) and (q.file, q.line) not in tainted)
    # What is missing cannot be quoted. That can support a poor answer, or a good one where missing is the point.
    if quotes or (reason and (answer.ratio <= MOST_UNQUOTED or check.absence)):
        return CheckedAnswer(check, AnswerStatus.COUNTED, "", answer, quotes, reason)
    lacking = "its quote proves nothing" if claimed else "it quotes nothing" if reason else "it gives no evidence"
    return CheckedAnswer(check, AnswerStatus.UNSUPPORTED, lacking, answer, (), reason)


def _claims(answer: JudgeAnswer, sources: QuoteFinder) -> tuple[list[str], str]:
    """What the answer says stands in the files, and its reason. Evidence may be a quote, or prose around some."""
    claimed: list[str] = []
    prose: list[str] = []
    # Words that are not in the files never earn a good mark, since they cannot be told from an invented quote.
    may_be_remark = not answer.reason and (answer.ratio or 0) <= MOST_UNQUOTED
    for text in answer.evidence:
        inner = [] if sources.find(text) else [each[each.lastindex or 0] for each in _QUOTED.finditer(text)]
        substantial = [quote for quote in inner if not is_trivial(quote)]
        if substantial or (may_be_remark and _TELLS_OF_ABSENCE.match(text) and not sources.find(text)):
            claimed += substantial
            prose.append(text)
        else:
            claimed.append(text)
    return claimed, answer.reason or " ".join(prose)
