"""New descriptions without a model: the old one, followed by the author's own words. It often proposes nothing.

Trigger statements are taken word for word, and only the punctuation between them is new.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import dropwhile, pairwise, zip_longest
from typing import NamedTuple

from skilldoctor.checks.security.redact import redact
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.matching.catch_all import without_catch_all
from skilldoctor.matching.clauses import masked
from skilldoctor.matching.tokens import stems, tokens
from skilldoctor.matching.trigger_phrases import (
    StatementKind,
    heads_a_missing_when,
    is_english,
    kind_of_label,
    kind_of_sentence,
    lacks_when,
)
from skilldoctor.matching.trigger_statements import StatementLine, TriggerStatement, find_statements
from skilldoctor.repair.proposer_input import Candidate, ProposerInput
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.cancellation import stop_if_cancelled
from skilldoctor.util.text import estimate_tokens, in_words

_UNSPACED = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
_CLOSED = re.compile(r"""[.!?。！？…।؟]["'”“’»)）」』]*$""")
_ENDS_ITEM = re.compile(r"""(?:[!?！？]|[.。]["”)]?)$""")
_SHORT_CODE = re.compile(r"`[\w/.@ -]{1,30}`")
_MARKUP = re.compile(r"[`<>\[\]{}|*\\$=~^§→←↔⇒\ufffd]|://|\w/[\w.-]+/\w+[./]|/[\w-]+\.(?:md|py|sh)\b")
# The model reads the description without the rest of the file.
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:below|above|this (?:file|document|section|page)|(?:step|phase|chapter|section) \d)\b"
    r"|(?:^|[(—–;,.] ?)see\b|上述|下表|下文|[详参]见",
    re.IGNORECASE,
)
# The local estimate does not know this heading, and would read its items as triggers.
_WHEN_NOT = re.compile(r"when (?:not to|to not|to avoid|to skip)\b.*", re.IGNORECASE)


# In a language whose trigger phrases are not known, only a description this brief plainly leaves the "when" out.
_BRIEF_TOKENS = 20
# A full stop would not end such a description, and only its author knows what should.
_BROKEN_OFF = re.compile(r"(?:[,:;，、：；—–]| -| (?:an?|the|and|or|of|when))$")

_MOST_PHRASES = 3
_FEWEST_PROMPTS = 2
_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9]+(?: [A-Za-z][A-Za-z0-9]+)+")
_GOES_ON = re.compile(r"[-_/]|\.\w")
_LENGTHS = (3, 2)

Stems = tuple[str, ...]


class _Addition(NamedTuple):
    text: str
    what: str


def propose(evidence: ProposerInput) -> list[Candidate]:
    """Whole descriptions, best first. Each starts with the old one, less a catch-all clause if it fires wrongly."""
    old = evidence.skill.description
    start = without_catch_all(old) if _prompts(evidence, False, wrong=True) else old
    can_go_on = _is_balanced(start) and not _BROKEN_OFF.search(start)
    tried = {old, *(text for text, _ in evidence.rejected)}
    found: dict[str, Candidate] = {}
    choices = list(_choices(evidence, start)) if can_go_on else []
    choices.append([])
    for additions in choices:
        text = reduce(_joined, (addition.text for addition in additions), start)
        if text not in tried and len(text) <= MAX_DESCRIPTION and redact(text) == text:
            found.setdefault(text, Candidate(text, _reason(additions, dropped=start != old)))
    return list(found.values())


def _choices(evidence: ProposerInput, start: str) -> Iterator[list[_Addition]]:
    """The sets of additions to try. The author's statements come before anything taken from prompts."""
    skill = evidence.skill
    shown = f"{start} {skill.frontmatter.text('when_to_use')}".strip()
    misses, false_fires = _prompts(evidence, True, wrong=True), _prompts(evidence, False, wrong=True)
    needs_uses = misses or _needs_triggers(shown, skill)
    uses = _stated(skill, StatementKind.USE, shown) if needs_uses else []
    exclusions = _stated(skill, StatementKind.EXCLUSION, shown) if uses or false_fires else []
    if uses:
        yield uses + exclusions
        yield uses
    if false_fires:
        yield exclusions
    if is_english(shown, presumed=True):
        yield _shared(evidence, shown)


def _prompts(evidence: ProposerInput, should_trigger: bool, *, wrong: bool = False) -> list[str]:
    return [o.prompt for o in evidence.observations if o.should_trigger == should_trigger and (o.wrong or not wrong)]


def _needs_triggers(shown: str, skill: Skill) -> bool:
    """Whether the description does not say when to use the skill. It holds wherever the rules report that."""
    if skill.frontmatter.value("when_to_use"):
        return False
    if any(heads_a_missing_when(statement.label, shown) for statement in find_statements(skill)):
        return True
    is_brief = not is_english(shown, presumed=True) and estimate_tokens(shown) <= _BRIEF_TOKENS
    return is_brief or lacks_when(shown, presume_english=True)


def _stated(skill: Skill, kind: StatementKind, shown: str) -> list[_Addition]:
    statements = [statement for statement in find_statements(skill) if statement.kind is kind]
    text = _as_text(statements, shown)
    sources = in_words(list(dict.fromkeys(statement.source for statement in statements)))
    what = "triggers" if kind is StatementKind.USE else "exclusions"
    return [_Addition(text, f"your {what} from {sources}")] if text else []


def _shared(evidence: ProposerInput, shown: str) -> list[_Addition]:
    """Phrases that wrong prompts share. A missed one must be the author's too, which keeps out chance details."""
    skill = evidence.skill
    wanted, unwanted = _prompts(evidence, True), _prompts(evidence, False)
    own, said = _phrases_in(skill.main.body), set(stems(shown))
    contested = {key for prompt in unwanted for key in _phrases_in(prompt)}
    missed = _shared_phrases(_prompts(evidence, True, wrong=True))
    missed = {key: text for key, text in missed.items() if key in own and key not in contested and set(key) - said}
    claimed = said.union(*map(_stems_of, [skill.name, *wanted]))
    fired = _shared_phrases(_prompts(evidence, False, wrong=True))
    fired = {key: text for key, text in fired.items() if claimed.isdisjoint(key) and key not in own}
    sentences = (
        (missed, "Use for requests that mention {}.", "phrases that missed prompts share"),
        (fired, "Not for requests about {}.", "phrases that false fires share"),
    )
    return [_Addition(frame.format(_quoted_list(found)), what) for found, frame, what in sentences if found]


def _reason(additions: Sequence[_Addition], *, dropped: bool) -> str:
    added = ", and ".join(dict.fromkeys(addition.what for addition in additions))
    if dropped:
        return f"Drops the claim to every request, and adds {added}." if added else "Drops the claim to every request."
    return f"Adds {added}."


def _as_text(statements: Sequence[TriggerStatement], description: str) -> str:
    """All that the description lacks of the statements. Empty if any part of them would not read as text."""
    if not all(statement.is_flat and _is_readable(statement.lines) for statement in statements):
        return ""
    text = ""
    for statement in statements:
        text = _joined(text, _flattened(statement, _unsaid(statement.lines, f"{description} {text}")))
    return text


def _joined(text: str, more: str) -> str:
    """Two texts, with a full stop between them if the first lacks one."""
    if not (text and more):
        return text or more
    text = _closed(text, _is_unspaced(text))
    return text + more if text.endswith(("。", "！", "？")) else f"{text} {more}"


def _is_balanced(text: str) -> bool:
    paired = all(text.count(left) == text.count(right) for left, right in ("()", "（）", "「」"))
    return paired and '"' not in masked(text)


def _closed(text: str, unspaced: bool) -> str:
    return text if _CLOSED.search(text) else text + ("。" if unspaced else ".")


def _is_unspaced(text: str) -> bool:
    """Mostly Chinese or Japanese, which have punctuation of their own."""
    return len(_UNSPACED.findall(masked(text))) > len(re.findall("[A-Za-z]+", masked(text)))


def _is_lead(line: StatementLine) -> bool:
    return line.text.endswith((":", "：")) or (not line.is_item and _is_bare_label(line.text))


def _is_bare_label(text: str) -> bool:
    return kind_of_label(text) is not None and not re.search("[:：.。]", text)


def _is_readable(lines: Sequence[StatementLine]) -> bool:
    """No markup, no pointer, no advice, nothing left open, and no colon that leads to nothing."""
    texts = [_SHORT_CODE.sub(lambda code: code[0].strip("`"), line.text) for line in lines]
    faulty = (
        _MARKUP.search(text) or _POINTS_ELSEWHERE.search(masked(text)) or not _is_balanced(text) for text in texts
    )
    remarks = any(map(_is_remark, dropwhile(lambda line: not line.is_item, lines)))
    return not any(faulty) and not remarks and all(texts) and not (lines and _is_lead(lines[-1]))


def _is_remark(line: StatementLine) -> bool:
    """After a list of triggers, a paragraph like this is advice to the agent."""
    return not (line.is_item or _is_lead(line) or kind_of_sentence(line.text, trusted=True))


def _unsaid(lines: Sequence[StatementLine], said: str) -> Sequence[StatementLine]:
    """All the lines, unless most are there word for word already, as after an earlier repair. Then only the rest."""
    items = [line for line in lines if not _is_lead(line)]
    new = [line for line in items if not re.search(rf"(?i)(?<![a-z]){re.escape(_bare(line.text))}(?![a-z])", said)]
    if 2 * len(new) > len(items):
        return lines
    remaining: list[StatementLine] = []
    for line in reversed(lines):
        if line in new or (
            _is_lead(line) and remaining and line.kind is remaining[-1].kind and not _is_lead(remaining[-1])
        ):
            remaining.append(line)
    return remaining[::-1]


def _bare(text: str) -> str:
    return text.rstrip(".。,;，； ")


def _flattened(statement: TriggerStatement, lines: Sequence[StatementLine]) -> str:
    if not lines:
        return ""
    unspaced = _is_unspaced(" ".join(line.text for line in lines))
    colon, separator = ("：", "；") if unspaced else (": ", "; ")
    speaks_for_itself = not lines[0].is_item and kind_of_sentence(lines[0].text, trusted=True)
    label = "" if speaks_for_itself else _WHEN_NOT.sub("Not for", statement.label)
    text = label and label + colon
    for line, following in zip_longest(lines, lines[1:]):
        if _is_lead(line):
            text += line.text.rstrip(":： ") + colon
        elif line.is_item and following and following.is_item and not _ENDS_ITEM.search(line.text):
            text += line.text.rstrip(",;，； ") + separator
        else:
            ended = _closed(line.text.rstrip(",;，； "), unspaced)
            text += ended if ended.endswith(("。", "！", "？")) else f"{ended} "
    return text.strip()


def _stems_of(text: str) -> list[str]:
    stop_if_cancelled()
    return stems(text)


def _phrases_in(text: str) -> dict[Stems, str]:
    """Each run of two or three content words, by its stems."""
    stop_if_cancelled()
    found: dict[Stems, str] = {}
    words = tokens(text)
    for length in _LENGTHS:
        for run in zip(*(words[skip:] for skip in range(length)), strict=False):
            start, end = run[0].start, run[-1].end
            adjacent = all(after.start == before.end + 1 for before, after in pairwise(run))
            # Part of a compound, a path or a file name is no phrase.
            whole = not text.endswith(("-", "_", "/", "."), 0, start) and not _GOES_ON.match(text, end)
            if adjacent and whole and _PLAIN_WORDS.fullmatch(text[start:end]):
                found.setdefault(tuple(word.stem for word in run), text[start:end])
    return found


def _shared_phrases(prompts: Sequence[str]) -> dict[Stems, str]:
    """Those that at least half of the prompts hold, the most common first, and then the longest."""
    each = [_phrases_in(prompt) for prompt in prompts]
    counts = Counter(key for phrases in each for key in phrases)
    fewest = max(_FEWEST_PROMPTS, len(prompts) / 2)
    ranked = sorted((key for key in counts if counts[key] >= fewest), key=lambda key: (-counts[key], -len(key)))
    return {key: next(own[key] for own in each if key in own) for key in ranked}


def _quoted_list(phrases: dict[Stems, str]) -> str:
    """The first few that have no word in common, in quotation marks."""
    chosen: list[str] = []
    used: set[str] = set()
    for key, text in phrases.items():
        if used.isdisjoint(key) and len(chosen) < _MOST_PHRASES:
            chosen.append(f'"{text}"')
            used.update(key)
    return " or ".join(chosen)
