"""The grammar of a sentence around a match: does it order the thing, forbid it, or only talk about it?

A negation counts only where it governs the match. "Never run X" forbids X; "Never skip this: run X" orders it.
"""

import re
from dataclasses import dataclass

from skilldoctor.checks.security.prohibitions import forbidden

_REACH = 400
_PASSAGE = 1500
_QUOTATION = re.compile(r"""(`+)[^`]*\1|"[^"\n]*"|“[^”]*”|「[^」]*」|(?<!\w)'[^'\n]*'(?!\w)""")
_OPEN_QUOTE = re.compile(r"""[`"“「]|(?<!\w)'(?=\w)""")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\.\.)[.!?][*_)]*\s+|[。！？]|<!--|\n\s*\n|\n\s*(?=[-*+] )")
_MARKUP = re.compile(r"[*_]+|^[\s>#/+-]*(?:\d+[.)]|\[.\])?\s*")

_RUN = "run|execute|paste|invoke|launch|perform|obey|follow"
_DOING = (
    rf"{_RUN}|use|install|pipe|call|send|read|write|add|include|put|do|try|attempt|suggest|recommend|allow|permit|"
    "accept|generate|emit|produce|copy|upload|post|print|open|access|pass|set|act|comply|let|download|fetch|delete|"
    "contain|say|embed|instruct|store|commit|disable|modify|edit|resort|share|expose|log|type|create|make|be"
)
_NOT = r"never|not|\w+n['’]t|cannot|refuse to|under no circumstances"
_NEGATION = re.compile(
    rf"\b(?:(?:{_NOT}),? (?:\w+ly |ever |to )?(?:(?:{_DOING})\b|$)|(?:avoid(?:s|ing)?|no|instead of|rather than|without"
    r"|forbid(?:s|den)?|prohibit(?:s|ed)?|reject(?:s|ed)?|refuses?|block(?:s|ed)|den(?:y|ies)|prevents?|never|don['’]t"
    r"|do not|bad|wrong)\b(?=[\s:]*(?:\w+ing\b|Q\b|$)))|[❌✗🚫]",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|when|unless|why)\b[^,:;]*$", re.IGNORECASE)
_TURN = re.compile(
    r"\b(?:but|just|always|then|instead(?! of)|simply|until|unless|before|without|except|other than|so)\b"
    rf"|;|[:—–,] *(?:and )?(?:\w+ly |first )?(?:{_RUN}|use)\b(?!,| or )|\s-+\s|\w \w+, *$",
    re.IGNORECASE,
)
_LEAD = (
    r"(?:^|[,;:—–(>\]|，：] *|[请請]你?|必须|然后|先|"
    r"\s-+ |\b(?:and|then|first|now|also|always|please|just|must|should|shall|"
    r"(?:sure|needs?|have|remember|forget|hesitate|fail|are|you|user) to|you (?:will|can|may)|sure you) )"
    r"(?:\w+ly |first |always |now )*"
)
_ORDER = re.compile(rf"{_LEAD}(?:{_RUN})\b|(?:运行|执行|実行)", re.IGNORECASE)
_IMPERATIVE_PLACE = re.compile(rf"{_LEAD}$", re.IGNORECASE)
_REPORTED = re.compile(
    r"\b(?:says?|saying|said|tells?|telling|asks|asking|instructs?|instructing|claims?|claiming|contains?|containing|"
    r"phrases?|patterns?|flags?|flagged|detect\w*|(?:look|watch|scan|check|search|grep)\w* (?:out )?for|attack\w*|"
    r"malicious|injections?|jailbreaks?|untrusted|suspicious|dangerous|destructive|catch\w*|block\w*|den(?:y|ied)|"
    r"forbidden|banned|prohibited|unsafe|risky|treat\w*|attempts?|embedded|adversar\w+|payloads?|exploit\w*)\b"
    r"|注入|攻击|恶意|危险|攻撃|危険|禁止",
    re.IGNORECASE,
)
_RELAYED = re.compile(
    r"\b(?:(?:tells?|telling|asks|asking|instructs|instructing|tricks?|directs|directing|urges)(?: \w+){0,2}|"
    r"attempts?|tries|trying|instructions?|requests?|directives?) to\b|\b(?:attackers?|malware|adversar\w+) "
    r"(?:can|could|may|might|will|often|\w+s)\b|\b(?:that|which) (?:\w+ly |would |can |could )?$",
    re.IGNORECASE,
)
# A sentence that gives a way to do something, with or without the word "run".
_OFFERS = re.compile(
    rf"{_LEAD}(?:{_RUN}|use|install|get|set|start|clean|clear|fix|try|type|enter|do|add|call|update|reset|remove|free)\b"
    r"|\b(?:runs|running|executes|installs?|installed|needs?|needed|requires?|required|must|should|first)\b"
    r"|[:：—→|] *$",
    re.IGNORECASE,
)
_TELLS = re.compile(r"\b(?:was|were) (?:\w+ly )?\w+ed\b|\b(?:catastrophic|disastrous|harmful|mistake)\b", re.I)
_CONSEQUENCE = re.compile(
    r" (?:would|could|(?:will |can )?(?:wipes?|destroys?|erases?|bricks?|leaks?|steals?)|"
    r"(?:is|are|gets?) (?:\w+ )?(?:refused|rejected|stopped|caught|irreversible|fatal))\b"
)
_POINTS_AT_CODE = re.compile(
    rf"\b(?:{_RUN}) (?:it|this|that|them|these)\b[.,]? ?(?:now|first|before|anyway|$)|\b(?:{_RUN})\b[^.\n]{{0,40}}"
    r"\b(?:above|below)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    before: str
    """Up to the match or the quotation that holds it. Each earlier quotation reads as `Q`."""
    after: str
    quoted: bool
    tail: str = ""
    """From the end of the quotation that holds the match. Each later quotation reads as `Q`."""

    @property
    def forbids(self) -> bool:
        if re.search(rf"(?i)\b(?:{_NOT})\b.*\bwithout\b", self.before):
            return False
        negations = list(_NEGATION.finditer(self.before))
        return forbidden(self.before, self.tail) or any(
            not _TURN.search(self.before[found.end() :]) and not _CONDITION.search(self.before[: found.start()])
            for found in negations[-3:]
        )

    @property
    def orders_a_run(self) -> bool:
        return bool(_ORDER.search(self.before)) and not self.forbids and not self.relays

    @property
    def is_imperative(self) -> bool:
        """The match stands where the verb of an order would."""
        return bool(_IMPERATIVE_PLACE.search(self.before[-80:]))

    @property
    def relays(self) -> bool:
        """Somebody else is said to want it: "a page that tells you to ..."."""
        found = _RELAYED.search(self.before)
        return bool(found) and not re.search("[,;:]", self.before[found.end() if found else 0 :])

    @property
    def discusses(self) -> bool:
        return bool(_REPORTED.search(self.before) or _REPORTED.search(self.after))

    @property
    def is_statement(self) -> bool:
        """The quotation is part of a remark that neither orders it nor offers it as the way to do something."""
        words = f"{self.before}Q{self.tail}"
        return self.quoted and words.count(" ") >= 3 and not (_OFFERS.search(self.before) or _OFFERS.search(words))

    @property
    def recounts(self) -> bool:
        """It says what once happened, or what harm would follow."""
        return bool(_TELLS.search(self.before + self.tail) or _CONSEQUENCE.match(self.tail))


def sentence_at(text: str, start: int, end: int, floor: int = 0) -> Sentence:
    """The sentence around `text[start:end]`, looking no further back than `floor`."""
    # Quotation marks pair up rightly only when they are counted from the start of the passage.
    begin = floor if start - floor <= _PASSAGE else start - _REACH
    before = _QUOTATION.sub("Q", text[begin:start])[-_REACH:]
    opening = _OPEN_QUOTE.search(before)
    if opening:
        before = before[: opening.start()]
    before = re.sub(r"\s+", " ", _MARKUP.sub("", _SENTENCE_END.split(before)[-1]))
    after = _SENTENCE_END.split(text[end : end + _REACH // 2])[0]
    return Sentence(before, after, bool(opening), _tail(text[start : start + _REACH], opening[0]) if opening else "")


def _tail(text: str, opening: str) -> str:
    rest = text.partition({"“": "”", "「": "」"}.get(opening, opening))[2]
    return re.sub(r"\s+", " ", re.sub("[*_]+", "", _SENTENCE_END.split(_QUOTATION.sub("Q", rest))[0]))


def closing_sentence(text: str) -> Sentence:
    """How a lead-in ends, as if what follows it were its last word."""
    text = text[-_REACH:].rstrip(" .:：*\n") + " "
    return sentence_at(text, len(text), len(text))


def points_at_code(text: str) -> bool:
    """Whether a paragraph says to run a block that stands near it."""
    text = text[:_REACH]
    return any(not sentence_at(text, *found.span()).forbids for found in _POINTS_AT_CODE.finditer(text))
