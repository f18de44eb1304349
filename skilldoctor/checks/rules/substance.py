"""Whether the body has instructions in it at all."""

import re
from collections.abc import Iterator
from itertools import islice

from skilldoctor.checks.conflicts import FINISH_MERGE, frontmatter_conflict
from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import BODY, example, rule
from skilldoctor.checks.rules.common import and_more, around, at, body_line
from skilldoctor.checks.rules.layout import is_text
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.prose import prose
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span
from skilldoctor.util.text import estimate_tokens, one_line, shorten

_STUB_TOKENS = 10
_READ_AT_MOST = 6000
_WRITE = "Write the steps that the agent would not take without this skill."

_MARKER = re.compile(
    r"\[(?:TODO|TBD|FIXME)\b[^\[\]\n]{0,600}\](?!\()|(?:TODO|FIXME|TBD):[^\n]{0,200}|Lorem ipsum dolor"
    r"|(?:TODO|TBD)\.?(?=\r?\n|\Z)"
    r"|\[(?:Add|Insert|Describe|Replace|Write|Fill in|Your)\b[^\[\]\n]{0,200}(?:here|skill"
    r"|instructions)[^\[\]\n]{0,200}\](?!\()"
)
_MAY_BE_MARKED = re.compile(r"TODO|TBD|FIXME|Lorem ipsum|\[(?:Add|Insert|Describe|Replace|Write|Fill in|Your)")
_UNWRITTEN = re.compile(
    r"\b(?:todo|tbd|fixme|wip|coming soon|placeholder|lorem ipsum|work in progress|under construction|check back"
    r"|(?:is|just) a stub|not (?:yet )?(?:been )?(?:written|implemented)|will be (?:filled in|written|added later)"
    r"|pendiente de escribir|próximamente|à (?:compléter|rédiger)"
    r"|noch (?:zu schreiben|geschrieben werden)|em breve|в разработке"
    r"|to be (?:written|added|done|determined)|(?:go|goes) here|fill (?:this |it )?in|(?:add|insert|write|put)\b.*"
    r"\b(?:instructions|content|details|steps)\b.*\b(?:here|below|later))\b"
    r"|待补充|待完善|待定|敬请期待|準備中|後で追記|작성 예정"
    r"|^\W*(?:\w+ ?\d*: *)?(?:\[[^\[\]]*\]|<[^<>]*>|\{\{[^{}]*\}\})\W*$"
    r"|^\W*(?:(?:example(?: usage)?|guideline|step) \d|(?:first|second|third) step)\W*$"
    r"|^(?:describe (?:when|what|how) (?:this|the) skill|instructions for the agent to follow"
    r"|provide clear, step-by-step guidance for|show concrete examples of using this)",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(r"<!--.*?(?:-->|$)|```\w*\s+(?:(?:#|//)[^\n]*\n\s*)?```(?!\w)", re.DOTALL)
_ABOUT_ITSELF = re.compile(r"\W*(?:this (?:is a |skill )|a skill (?:for|that|to) )[^,:;]{0,80}$", re.IGNORECASE)
_HANDS_OVER = re.compile(r"`|\]\(|https?://|(?:^|\s)[/@][\w.]|\w\.(?:md|py|sh|js)\b|\$ARGUMENTS|\"[\w-]+\"")


def _with(body: str) -> str:
    return example().replace(BODY, body)


@analysis
def _sentences(skill: Skill) -> tuple[list[str], list[str]]:
    """The sentences at the top of the body that say something, and those that only hold a place."""
    body = _SAYS_NOTHING.sub("", skill.main.body[:_READ_AT_MOST])
    written: list[str] = []
    unwritten: list[str] = []
    for line in body.split("\n"):
        line = re.sub(r"^\s*(?:[-*+>]|\d+[.)])\s+", "", line).strip()
        parts = [line] if line.startswith(("[", "Lorem ipsum")) or "TODO" in line else re.split(r"(?<=[.!?])\s+", line)
        for part in parts if re.search(r"\w", line) and not re.match(r"#+\s", line) else ():
            (unwritten if _UNWRITTEN.search(part[:300]) else written).append(part)
        if line and written and not _says_little(skill, written):
            break
    return written, unwritten


@analysis
def _is_hollow(skill: Skill) -> bool:
    if not is_text(skill.main) or len(skill.main.body.strip()) > _READ_AT_MOST:
        return False
    # Without its closing fence, the frontmatter may have swallowed the body.
    if skill.frontmatter.opening and not skill.frontmatter.closing:
        return False
    return _says_little(skill, _sentences(skill)[0])


def _says_little(skill: Skill, written: list[str]) -> bool:
    telling = " ".join(part for part in written if part not in skill.description and not _ABOUT_ITSELF.match(part))
    return estimate_tokens(telling) < _STUB_TOKENS and not _HANDS_OVER.search(" ".join(written))


@analysis
def _markers(skill: Skill) -> list[Span]:
    """Placeholders that the author left, as against those that the text talks about."""
    file = skill.main
    if not _MAY_BE_MARKED.search(file.text):
        return []
    spans = (Span(*found.span()) for found in islice(_MARKER.finditer(prose(file)), 1000))
    return [span for span in spans if _opens_a_line(file, span)]


def _opens_a_line(file: File, span: Span) -> bool:
    before = around(file, span)[0]
    # The bare word may well be a heading, or one of a list of states.
    return not before if span.end - span.start < 6 else bool(re.fullmatch(r"[\s#>*_\d.+-]*|.*<!--\s*", before))


def _is_template(skill: Skill) -> bool:
    bracketed = sum(span.of(skill.main.text).startswith("[TODO") for span in _markers(skill))
    return bracketed >= 3 or (_is_hollow(skill) and len(_sentences(skill)[1]) >= 2)


@rule("writing", Severity.ERROR, help=_WRITE, bad=_with(""), fatal=True, weight=3)
def empty_body(skill: Skill) -> Iterator[Hit]:
    """A skill with no body gives the agent nothing when it fires."""
    if _is_hollow(skill) and not skill.main.body.strip():
        message = "There is nothing after the frontmatter" if skill.frontmatter.opening else "The file is empty"
        yield Hit(message, body_line(skill))


@rule(
    "writing",
    Severity.ERROR,
    help=_WRITE,
    bad=_with("# Scaling\n\nThis skill helps with bread. More coming soon.\n"),
    good=_with("Run `scale --by-weight` on the recipe.\n"),
    fatal=True,
    weight=2,
)
def stub_body(skill: Skill) -> Iterator[Hit]:
    """Headings and a few words tell the agent nothing that the description did not."""
    if _is_hollow(skill) and skill.main.body.strip() and not _is_template(skill):
        message = f'The body holds no instructions, only "{shorten(skill.main.body, 60)}"'
        yield Hit(message, body_line(skill))


@rule(
    "writing",
    Severity.ERROR,
    help="Replace each placeholder with the real thing, and delete the sections that you do not need.",
    bad=_with("## Steps\n\n[Add your instructions here]\n\n## Examples\n\n- Example 1\n- Example 2\n"),
    fatal=True,
    weight=2,
)
def unfilled_template(skill: Skill) -> Iterator[Hit]:
    """The agent takes a template's advice to its author for instructions to itself."""
    if not _is_template(skill):
        return
    if markers := _markers(skill):
        quoted = shorten(markers[0].of(skill.main.text), 60)
        yield at(skill.main, markers[0], f'The template is not filled in: "{quoted}"')
    else:
        yield Hit(f'The template is not filled in: "{shorten(_sentences(skill)[1][0], 60)}"', body_line(skill))


@rule(
    "writing",
    Severity.WARNING,
    help="Write what belongs here, or delete the line.",
    bad=example("TODO: explain rye."),
    good=example("Leave any `TODO:` in the recipe as it is."),
)
def leftover_placeholder(skill: Skill) -> Iterator[Hit]:
    """The agent reads a note to the author as part of its instructions, and misses what was to stand there."""
    if (markers := _markers(skill)) and not _is_template(skill) and not _is_hollow(skill):
        text = one_line(skill.main.text[markers[0].start : markers[0].end]).removesuffix("-->")
        yield at(skill.main, markers[0], f'"{shorten(text, 60)}" was left in the body{and_more(len(markers))}')


@rule(
    "writing",
    Severity.ERROR,
    help=FINISH_MERGE,
    bad=example(f"{'<' * 7} HEAD\nRest for an hour.\n{'=' * 7}\nRest overnight.\n{'>' * 7} rye"),
)
def merge_conflict(skill: Skill) -> Iterator[Hit]:
    """The agent gets both versions, and cannot know which one holds."""
    if "\n>>>>>>> " in skill.main.text and (found := re.search(r"\n(<{7} .*)", prose(skill.main))):
        in_frontmatter = frontmatter_conflict(skill.main)
        if not in_frontmatter or in_frontmatter.start != found.start(1):
            yield at(skill.main, Span(*found.span(1)), "A merge conflict is left in the body")
