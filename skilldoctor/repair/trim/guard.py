"""What a rewrite may not change. This is checked on the exact bytes, whatever the model was asked or says.

A sentence that binds (it obliges, forbids, permits, hedges, limits or sets a condition) has to stay under its heading
with the same words, apart from filler. Other sentences may be shortened or dropped, but not turned round or invented.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.matching.tokens import stem_set
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import decode_exactly
from skilldoctor.util.text import in_words, one_line, printable, shorten

_STEP = re.compile(r"^[ \t>]*\d+[.)][ \t]", re.MULTILINE)
_LITERAL = re.compile(
    r"<!--.*?-->|</?[A-Za-z][^<>\n]*>|https?://[^\s<>()]*[^\s<>().,;:]|\$\{?[A-Z_0-9]+|\{\{.*?\}\}|!`"
    r"|[\w@./~-]*\w[./]\w{2}[\w./-]*(?<!\.)|(?<![\w-])--?[a-z][\w-]*|\d+(?:[.,]\d+)*",
    re.DOTALL,
)
_BINDS = re.compile(
    r"\b(must|mustn['’]t|shall|always|never|requir(e|es|ed)|mandatory|needs? to|(have|has) to|forbidden|prohibited"
    r"|do not|don['’]t|cannot|can['’]t|avoid|refuse|under no|not allowed|strictly|exactly|only|at (least|most)"
    r"|no (more|less|fewer) than|up to|should(n['’]t)?|ought|recommend(ed)?|prefer(red|ably)?|ideally|try to|consider"
    r"|may|might|maybe|perhaps|optional(ly)?|you (can|could)|feel free|allowed|by default|usually|typically|generally"
    r"|normally|sometimes|often|rarely|mostly|probably|likely|possibly|(as|when|where) (needed|necessary|possible)"
    r"|if|unless|except|until|otherwise|(?-i:IMPORTANT|CRITICAL|WARNING|NOT?))\b|^\W*(no|when|whenever|before|after)\b"
    r"|必须|务必|一定|始终|总是|禁止|严禁|不得|不要|不能|不可|切勿|避免|应该|应当|建议|尽量|可以|可选|可能|通常|如果|除非|仅|只|至少|最多"
    r"|[❌🚫⛔]",
    re.IGNORECASE,
)
_TURNS = {
    "a negation": re.compile(r"\b(not|no|without|none|nor|instead|rather than)\b|n['’]t\b|[不无没勿]", re.IGNORECASE),
    "a possibility": re.compile(r"\b(can|could)\b", re.IGNORECASE),
    "an order of events": re.compile(r"\b(before|after|when|whenever)\b", re.IGNORECASE),
}
_FILLER = re.compile(
    r"\b(it(?: is|['’]s) (?:(?:very|really|also) )*(?-i:important|worth|good) "
    r"(?:to )?(?:note|noting|remember|mention(?:ing)?)"
    r"|(?:keep|bear) in mind|(?:note|remember) that|(?:make|be) sure(?: to)?|go ahead and|in order|of course"
    r"|please|kindly|basically|actually|simply|just|really|very|also|that|the|an?|you)\b(?![-_/])|请",
    re.IGNORECASE,
)
_SAME = (("don't", "do not"), ("can't", "cannot"), ("shouldn't", "should not"), ("must always", "always"))
_WORD = re.compile(r"`[^`]+`|[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+(?:[-'_./][^\W\u3400-\u9fff]+)*|[❌🚫⛔<>=≤≥%]")
_SHOUTED = re.compile(r"MUST|ALWAYS|NEVER|NOT|ONLY|SHOULD|IMPORTANT|CRITICAL")
_BOUNDARY = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)[*_]*\s+|(?<=[。！？])")
_ENGLISH = re.compile(r"\b(the|and|of|to|for|with|is|are|from|that|this|use|when|it|if|not|you)\b", re.IGNORECASE)


def violations(old: Skill, new: Skill) -> list[str]:
    """Why the rewrite cannot be staged. Empty when it keeps every promise."""
    found = [*_frame(old.main, new.main), *_strictness_changes(old.main, new.main)]
    return found or list(_new_findings(old, new))


def _frame(old: File, new: File) -> Iterator[str]:
    if _head(old) != _head(new):
        yield "it changes the frontmatter"
    if not new.body.strip():
        yield "it has no text"
    if _blocks(old) != _blocks(new):
        yield "it changes, moves, adds or drops a code block"
    for what, parts in _KEPT.items():
        before, after = parts(old), parts(new)
        yield from (f"it drops {what} {shorten(part, 60)}" for part in sorted(before - after)[:3])
        yield from (f"it adds {what} {shorten(part, 60)}" for part in sorted(after - before)[:3])
    if _steps(old) != _steps(new):
        yield "it changes the number of numbered steps"
    if set(new.text) - set(printable(new.text)) - set(old.text):
        yield "it holds control characters"


def _head(file: File) -> str:
    return decode_exactly(file.data)[: file.frontmatter.body_start]


def _blocks(file: File) -> list[str]:
    text = decode_exactly(file.data)
    return [span.of(text).rstrip("\r\n") for span in file.markdown.code_blocks]


def _steps(file: File) -> int:
    start = file.frontmatter.body_start
    return sum(not file.markdown.is_code(found.end()) for found in _STEP.finditer(file.text, start))


def _literals(file: File) -> set[str]:
    """Comments, tags, addresses, variables, file names, flags and numbers."""
    found = _LITERAL.finditer(file.text, file.frontmatter.body_start)
    return {each[0].replace("\r", "") for each in found if not file.markdown.is_code(each.start())}


def _new_findings(old: Skill, new: Skill) -> Iterator[str]:
    before, after = (
        [f for f in audit(s, RuleSelection()).findings if f.severity is not Severity.NOTE] for s in (old, new)
    )
    more = Counter(found.rule for found in after) - Counter(found.rule for found in before)
    yield from (f"it breaks the rule {found.rule}: {found.message}" for found in after if found.rule in more)


_KEPT: dict[str, Callable[[File], set[str]]] = {
    "the code": lambda file: {" ".join(span.of(file.text).splitlines()) for span in file.markdown.code_spans},
    "the link to": lambda file: {link.target for link in file.markdown.links},
    "the heading": lambda file: {"#" * heading.level + f" {heading.text}" for heading in file.markdown.headings},
    "the detail": _literals,
}


@dataclass(frozen=True)
class _Sentence:
    text: str
    under: tuple[str, ...]
    binds: bool

    @property
    def gist(self) -> tuple[tuple[str, ...], str]:
        words = _WORD.findall(_FILLER.sub(" ", self.text.replace("’", "'")))
        said = " ".join(word if _SHOUTED.fullmatch(word) or word[0] == "`" else word.lower() for word in words)
        for spelling, plain in _SAME:
            said = said.replace(spelling, plain)
        return self.under, said


def is_checkable(file: File) -> bool:
    """Whether the prose is in English or Chinese, for which alone the words of strictness are known."""
    prose = re.sub(r"`[^`]*`", " ", " ".join(paragraph.text for paragraph in file.markdown.paragraphs))
    words = re.findall(r"[^\W\d_\u3400-\u9fff]+", prose)
    if len(re.findall("[\u3400-\u9fff]", prose)) > len(words) / 2:
        return len(re.findall("[\u3041-\u30ff]", prose)) < 10
    return len(_ENGLISH.findall(prose)) >= 0.04 * len(words)


def _strictness_changes(old: File, new: File) -> Iterator[str]:
    """Each way in which the new text is more or less strict than the old, by its words alone."""
    before, after = list(_sentences(old)), list(_sentences(new))
    had, has = {sentence.gist for sentence in before}, {sentence.gist for sentence in after}
    for sentence in before:
        if sentence.binds and sentence.gist not in has:
            yield f'it drops, moves or rewords an instruction: "{shorten(sentence.text, 120)}"'
    for sentence in after:
        if sentence.gist in had:
            continue
        shown, stems = shorten(sentence.text, 120), stem_set(sentence.text)
        near = [(other, stem_set(other.text)) for other in before if other.under == sentence.under]
        if sentence.binds:
            yield f'it gives an instruction that was not there: "{shown}"'
        elif 2 * len(stems.difference(*(own for _, own in near))) > len(stems):
            yield f'it says something new: "{shown}"'
        elif stems:
            most = max(len(stems & own) for _, own in near)
            if all(turned := [_turned(other, sentence) for other, own in near if len(stems & own) == most]):
                yield f'it adds or removes {turned[0]} in "{shown}"'


def _turned(source: _Sentence, made: _Sentence) -> str:
    if source.binds:
        return "a condition"
    return in_words([what for what, sign in _TURNS.items() if _signs(sign, source) != _signs(sign, made)])


def _signs(sign: re.Pattern[str], sentence: _Sentence) -> list[str]:
    return [found[0].lower() for found in sign.finditer(sentence.text)]


def _sentences(file: File) -> Iterator[_Sentence]:
    """An item binds when what leads its list does, as under "Never:"."""
    leads: dict[int, bool] = {}
    under: tuple[str, ...] = ()
    for paragraph in file.markdown.paragraphs:
        headings = tuple(heading.text for heading in paragraph.headings)
        leads = {depth: binds for depth, binds in leads.items() if depth < paragraph.list_depth and headings == under}
        under, text = headings, one_line(paragraph.text)
        led = any(leads.values()) or paragraph.in_table or any(map(_BINDS.search, headings[1:] or headings))
        parts = [part for part in _BOUNDARY.split(text) if part.strip()]
        yield from (_Sentence(part, under, led or bool(_BINDS.search(part))) for part in parts)
        leads[paragraph.list_depth] = bool(parts and _BINDS.search(parts[-1]) and not text.endswith((".", "。")))
