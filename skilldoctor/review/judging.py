"""Deciding which answers count."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from skilldoctor.review.answers import Answer
from skilldoctor.review.quotes import Quote, Sources, is_trivial
from skilldoctor.scoring.results import Verdict
from skilldoctor.scoring.schema import Check
from skilldoctor.util.text import shorten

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


class Standing(StrEnum):
    COUNTED = "counted"
    INVENTED = "invented_quote"
    UNSUPPORTED = "no_evidence"
    UNDECIDED = "undecided"
    UNANSWERED = "unanswered"


@dataclass(frozen=True)
class Judgement:
    check: Check
    standing: Standing
    why_not: str = ""
    """Why it is not counted."""
    answer: Answer | None = None
    quotes: tuple[Quote, ...] = ()
    reason: str = ""

    @property
    def share(self) -> float | None:
        """The answer's ratio, held down when the model was unsure. None unless it is counted."""
        if self.standing is not Standing.COUNTED or self.answer is None or self.answer.ratio is None:
            return None
        confidence = _UNSTATED_CONFIDENCE if self.answer.confidence is None else self.answer.confidence
        return min([self.answer.ratio, *(most for below, most in _CEILINGS if confidence < below)])

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.share, self.why_not or self.reason, self.answer.fix if self.answer else "")


def judge(check: Check, answer: Answer | None, sources: Sources, tainted: Collection[tuple[str, int]]) -> Judgement:
    """`tainted` are the files and lines of text that is aimed at the judge, which is evidence of nothing good."""
    if answer is None:
        return Judgement(check, Standing.UNANSWERED, "no answer was given")
    if answer.ratio is None:
        return Judgement(check, Standing.UNDECIDED, "the answer has no ratio from 0 to 1", answer, (), answer.reason)
    claimed, reason = _claims(answer, sources)
    found = {text: sources.find(text) for text in claimed}
    for text, quote in found.items():
        if quote is None:
            return Judgement(check, Standing.INVENTED, f'"{shorten(text, 80)}" is not in the files', answer, (), reason)
    quotes = tuple(q for q in found.values() if q and not is_trivial(q.text) and (q.file, q.line) not in tainted)
    # What is missing cannot be quoted. That can support a poor answer, or a good one where missing is the point.
    if quotes or (reason and (answer.ratio <= MOST_UNQUOTED or check.absence)):
        return Judgement(check, Standing.COUNTED, "", answer, quotes, reason)
    lacking = "its quote proves nothing" if claimed else "it quotes nothing" if reason else "it gives no evidence"
    return Judgement(check, Standing.UNSUPPORTED, lacking, answer, (), reason)


def _claims(answer: Answer, sources: Sources) -> tuple[list[str], str]:
    """What the answer says stands in the files, and its reason. Evidence may be a quote, or prose around some."""
    claimed: list[str] = []
    prose: list[str] = []
    # Words that are not in the files never earn a good mark, since they cannot be told from an invented quote.
    may_be_remark = not answer.reason and (answer.ratio or 0) <= MOST_UNQUOTED
    for text in answer.evidence:
        inner = [] if sources.find(text) else [each[each.lastindex or 0] for each in _QUOTED.finditer(text)]
        telling = [quote for quote in inner if not is_trivial(quote)]
        if telling or (may_be_remark and _TELLS_OF_ABSENCE.match(text) and not sources.find(text)):
            claimed += telling
            prose.append(text)
        else:
            claimed.append(text)
    return claimed, answer.reason or " ".join(prose)
