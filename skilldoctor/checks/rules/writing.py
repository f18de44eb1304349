"""How the body is written.

A finding that more words could make vanish has the weight 0, so that padding never raises a score.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, at
from skilldoctor.checks.rules.layout import is_text
from skilldoctor.skill.markdown import Fence
from skilldoctor.skill.prose import prose
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import in_words, plural, shorten

_FILLER = (
    *("it is important to note", "it's important to note", "it is worth noting", "it's worth noting"),
    *("it should be noted", "please note that", "needless to say", "as you may know", "as you know", "basically"),
    *("it goes without saying", "at the end of the day", "due to the fact that", "for all intents and purposes"),
    *("in today's fast", "world-class", "cutting-edge", "best-in-class", "take a deep breath"),
    *("众所周知", "值得注意的是", "言うまでもなく"),
)
_VAGUE = (
    *("as appropriate", "where appropriate", "when appropriate", "if appropriate", "as you see fit"),
    *("do your best", "do the right thing", "errors appropriately", "follow best practices"),
    *("whatever is needed", "as necessary", "酌情", "视情况"),
)
_LOUD = ("MUST", "NEVER", "ALWAYS", "CRITICAL", "IMPORTANT", "MANDATORY", "DO NOT")
_MOST_LOUD = 10
_NOT_A_START = re.compile("[a-z\"“'‘/]")
_TAG_LINE = re.compile(r"\n<(/?)([A-Za-z][\w-]{2,40})(?: \w+=[^<>\n/]{0,200})?>[ \t]*\r?(?=\n|$)")
_NEVER_CLOSED = ("img", "input", "source", "link", "meta")
_FIRST_OF_SEVERAL = re.compile(r"\W*(?:step|phase|stage|part)? ?[01]\b", re.IGNORECASE)
_BARE_POINTER = re.compile(
    r"(?:also )?(?:see|refer to)(?: also)?:? (?:\[[^\[\]]*\.\w+`?\]\([^()]*\)|`?[\w./-]+\.(?:md|txt|rst)`?)"
    r"(?: for (?:more|(?:more )?(?:details|information|info)))?\.?",
    re.IGNORECASE,
)


def _phrases(skill: Skill, phrases: Sequence[str]) -> list[Span]:
    """Where the phrases are used, as against quoted."""
    data = skill.main.data.lower()  # Bytes are several times as quick to lower and to search.
    if not (present := [phrase for phrase in phrases if phrase.encode() in data]):
        return []
    # One letter grows when it is lowered, which would shift every offset after it.
    text = prose(skill.main).replace("İ", "I").lower()
    found = (match for phrase in present for match in islice(re.finditer(re.escape(phrase) + "(?![a-z])", text), 1000))
    return sorted(Span(*match.span()) for match in found if not _NOT_A_START.match(text, match.start() - 1))


@rule(
    "writing",
    Severity.NOTE,
    help="Delete the phrase. The instruction stands without it.",
    bad=example("It is important to note that salt scales too."),
    good=example("Salt scales too."),
    weight=1.5,
)
def filler(skill: Skill) -> Iterator[Hit]:
    """Words that change nothing in what the agent does bury the ones that do."""
    for span in _phrases(skill, _FILLER):
        yield at(skill.main, span, f'"{span.of(skill.main.text)}" adds nothing to the instruction')


@rule(
    "writing",
    Severity.NOTE,
    help="Say what decides it, or what to do.",
    bad=example("Adjust the water as appropriate."),
    good=example("Add 5% water for wholemeal flour."),
    weight=1.5,
)
def vague_wording(skill: Skill) -> Iterator[Hit]:
    """An instruction that leaves the choice open gets a different result on each run."""
    for span in _phrases(skill, _VAGUE):
        yield at(skill.main, span, f'"{span.of(skill.main.text)}" leaves the agent to guess')


@rule(
    "writing",
    Severity.NOTE,
    help="Keep capitals for the one or two rules that matter most, and give the reason for the others.",
    bad=example("«You MUST weigh. NEVER guess. » × 6"),
    good=example("NEVER guess a weight: cups of flour differ by a third."),
    weight=2,
)
def shouting(skill: Skill) -> Iterator[Hit]:
    """When many rules are in capitals none stands out, and models apply them too rigidly."""
    text = prose(skill.main)
    counts = {word: count for word in _LOUD if (count := text.count(word))}
    if sum(counts.values()) > _MOST_LOUD:
        start, word = min((text.index(word), word) for word in counts)
        message = f"The body stresses {sum(counts.values()):,} points with {in_words(list(counts))} in capitals"
        yield at(skill.main, Span(start, start + len(word)), message)


@rule(
    "writing",
    Severity.WARNING,
    help="Close the block. To show a fence inside a fence, give the outer one four backticks.",
    bad=example("```text\n500 g flour\n\n## Baking\n\nBake for 40 minutes."),
    good=example("```text\n500 g flour\n```"),
)
def unclosed_fence(skill: Skill) -> Iterator[Hit]:
    """Everything after a fence that is never closed reads as code, and no longer as instructions."""
    fences = skill.main.markdown.fences if is_text(skill.main) else ()
    # One that ends with its list item or quotation swallows nothing.
    if fences and not fences[-1].closed and fences[-1].end_line >= skill.main.text.rstrip().count("\n") + 1:
        if outer := next((fence for fence in fences[:-1] if _ends_early(skill, fence)), None):
            message = f"A fence inside this block ends it early, which leaves the one on line {fences[-1].line} open"
            yield Hit(message, outer.line)
        else:
            # A stray fence on the last line hides nothing.
            severity = None if fences[-1].code.strip() else Severity.NOTE
            yield Hit("This code block is never closed", fences[-1].line, severity=severity)


def _ends_early(skill: Skill, fence: Fence) -> bool:
    inner = re.search(r"(?m)^ {0,3}(`{3,})\w", fence.code)
    return bool(inner) and not skill.main.lines[fence.line - 1].lstrip().startswith(("````", "~"))


@rule(
    "writing",
    Severity.NOTE,
    help="Add the closing tag, or remove the one that is left over.",
    bad=example("<rules>\nWeigh everything.\n</rules>\n\n<rules>\nRest the dough."),
    good=example("<rules>\nWeigh everything.\n</rules>"),
)
def unbalanced_tag(skill: Skill) -> Iterator[Hit]:
    """Tags tell the agent where a section ends. Without its partner, a tag takes in all that follows."""
    text = prose(skill.main)
    tags = {found[2]: found for found in islice(_TAG_LINE.finditer(text), 100)}
    for name, found in tags.items():
        opened, closed = text.count(f"\n<{name}>") + text.count(f"\n<{name} "), text.count(f"</{name}>")
        if (opened > closed or f"<{name}" not in text) and name.lower() not in _NEVER_CLOSED:
            message = f"<{name}> is opened {plural(opened, 'time')} and closed {plural(closed, 'time')}"
            yield at(skill.main, Span(found.start() + 1, found.end()), message)


@rule(
    "writing",
    Severity.NOTE,
    help='Say when the file is needed: "For rye doughs, read references/rye.md".',
    bad=example("See references/rye.md for more details."),
    good=example("For rye doughs, see references/rye.md."),
    weight=0,
)
def bare_pointer(skill: Skill) -> Iterator[Hit]:
    """Told only that a file exists, the agent reads it every time or never."""
    paragraphs = skill.main.markdown.paragraphs
    bare = [p for p in paragraphs if len(p.text) < 200 and len(p.headings) < 3 and _BARE_POINTER.fullmatch(p.text)]
    if bare:
        yield Hit(f'"{shorten(bare[0].text, 70)}" does not say when to read it{and_more(len(bare))}', bare[0].line)


@rule(
    "writing",
    Severity.NOTE,
    help="Write the section, or delete its heading.",
    bad=example("## Rye\n\n## Spelt\n\nUse less water."),
    good=example("## Flours\n\n### Spelt\n\nUse less water."),
    weight=0,
)
def empty_section(skill: Skill) -> Iterator[Hit]:
    """A heading with nothing under it promises instructions that are not there."""
    headings, lines = skill.main.markdown.headings, skill.main.lines
    # "Step 1" belongs under the heading before it, even at the same level.
    ends = [(after.line - 1, after.level + bool(_FIRST_OF_SEVERAL.match(after.text))) for after in headings[1:]]
    ends.append((len(lines), 0))
    empty = [
        heading
        for heading, (end, level) in zip(headings, ends, strict=False)
        if level <= heading.level and heading.level > 1 and not any(map(str.strip, lines[heading.line : end]))
    ]
    if empty and len(empty) < len(headings) - 1:
        yield Hit(f'The section "{shorten(empty[0].text, 50)}" is empty{and_more(len(empty))}', empty[0].line)


@rule(
    "writing",
    Severity.NOTE,
    help="Give the body headings that go down one level at a time, and keep lists and blank space shallow.",
    bad=example("#### Rye\n\nUse more water."),
    good=example("## Rye\n\nUse more water."),
    weight=0,
)
def unclear_outline(skill: Skill) -> Iterator[Hit]:
    """The agent, like any reader, finds its way by the outline."""
    file, document = skill.main, skill.main.markdown
    if not is_text(file):
        return
    for above, below in islice((pair for pair in pairwise(document.headings) if pair[1].level > pair[0].level + 1), 1):
        yield Hit(f"The headings jump from level {above.level} to level {below.level}", below.line)
    if not document.headings and len(file.body) > 4000 and not _TAG_LINE.search(file.body):
        line = file.positions.line(file.frontmatter.body_start)
        yield Hit(f"The body runs to {len(file.body):,} characters without a heading", line)
    if deep := next((paragraph for paragraph in document.paragraphs if paragraph.list_depth > 4), None):
        yield Hit(f"This list is nested {deep.list_depth} levels deep", deep.line)
    if (gap := prose(file).find("\n" * 5)) >= 0:
        yield Hit("Four or more blank lines stand in a row", file.positions.line(gap) + 1)


@rule(
    "writing",
    Severity.NOTE,
    help="Name the language after the opening fence: `bash` for a command, `text` for output.",
    bad=example("```\npython scale.py --loaves 3\n```"),
    good=example("```bash\npython scale.py --loaves 3\n```"),
    weight=0,
)
def unlabelled_command(skill: Skill) -> Iterator[Hit]:
    """A block with no language leaves open whether it is to be run or is only shown."""
    command = re.compile(r"\s*(?:\$ )?(?:python3?|bash|node|npm|npx|pip|uv|git|curl|docker|gh) ")
    bare = [fence for fence in skill.main.markdown.fences if not fence.language and command.match(fence.code)]
    if bare:
        yield Hit(f"This block of commands names no language{and_more(len(bare))}", bare[0].line)
