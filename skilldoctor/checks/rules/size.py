"""What a skill costs in context. Every measure is a count, so that padding can never improve it."""

import re
from collections.abc import Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import and_more, body_line
from skilldoctor.checks.rules.layout import is_text, layout
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.anchors import without_anchors
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import estimate_tokens, shorten

MAX_LINES = 500
MAX_TOKENS = 5_000
_HEAVY_TOKENS = 2_500
_HUGE_TOKENS = 12_000
_LEEWAY = 1.6  # Tokens are estimated, and few authors would split a body that is just over the advice.
_LONG_REFERENCE_LINES = 200
_LONG_BLOCK_LINES, _MUCH_CODE_LINES = 20, 50

_SPLIT = "Keep the steps that every use needs, and move the rest into files that SKILL.md names."
_SCRIPT_LANGUAGES = ("bash", "sh", "shell", "zsh", "python", "py", "python3")
_CONTENTS = re.compile(
    r"contents|toc(?<!\wtoc)\b|index(?<!\windex)\b|in this (?:file|guide)|\]\(#|目录|目次|목차|содержание|índice|inhalt"
)
_FULL_STOP = re.compile(r"[.!?。](?:(?<=。)|\s+|$)")
_STEP = "Weigh the flour and the water on the same scale, and write both down before you mix them.\n\n"


@analysis
def _tokens(skill: Skill) -> int:
    return estimate_tokens(without_anchors(skill.main.body)) if is_text(skill.main) else 0


def _lines(skill: Skill) -> int:
    return skill.main.body.strip().count("\n") + 1 if is_text(skill.main) else 0


def _share_of_limit(skill: Skill) -> float:
    return max(_tokens(skill) / MAX_TOKENS, _lines(skill) / MAX_LINES)


def _over_limit(skill: Skill) -> str:
    limit = (
        f"{MAX_TOKENS:,} tokens" if _tokens(skill) / MAX_TOKENS > _lines(skill) / MAX_LINES else f"{MAX_LINES} lines"
    )
    return f"{_size(skill)}. The specification advises at most {limit}"


def _size(skill: Skill) -> str:
    return f"The body has about {round(_tokens(skill), -1):,} tokens in {_lines(skill):,} lines"


@rule("size", Severity.NOTE, help=_SPLIT, bad=example("«Knead. » × 1500"), weight=2.5)
def heavy_body(skill: Skill) -> Iterator[Hit]:
    """The whole body enters the context on every use, and stays there."""
    if 1 < _share_of_limit(skill) <= _LEEWAY:
        yield Hit(_over_limit(skill), body_line(skill))
    elif _tokens(skill) > _HEAVY_TOKENS and _share_of_limit(skill) <= 1:
        yield Hit(f"{_size(skill)}, paid for on every use", body_line(skill))


@rule("size", Severity.WARNING, help=_SPLIT, bad=example("«- Knead.\n» × 801"), weight=1.5)
def long_body(skill: Skill) -> Iterator[Hit]:
    """The specification advises at most 500 lines and 5,000 tokens. The rest crowds out the user's own work."""
    if _share_of_limit(skill) > _LEEWAY and _tokens(skill) <= _HUGE_TOKENS:
        yield Hit(_over_limit(skill), body_line(skill))


@rule("size", Severity.WARNING, help=_SPLIT, bad=example("«Knead. » × 7000"), weight=4)
def huge_body(skill: Skill) -> Iterator[Hit]:
    """A body of this size is a manual, most of which any one request does not need."""
    if _tokens(skill) > _HUGE_TOKENS:
        yield Hit(f"{_size(skill)}. The specification advises at most {MAX_TOKENS:,} tokens", body_line(skill))


@rule(
    "size",
    Severity.NOTE,
    help="If the agent is to run this code, put it in a script and call that through the host's anchor, such as "
    "`${CLAUDE_SKILL_DIR}/scripts/`. There it costs no tokens and cannot be miscopied.",
    bad=example("```python\n«dough.knead()\n» × 20\n```"),
    good=example("```python\ndough.knead()\n```"),
    weight=2,
)
def embedded_script(skill: Skill) -> Iterator[Hit]:
    """Code in the body is read on every use and typed out again for every run."""
    sizes = {f.line: f.code.count("\n") for f in skill.main.markdown.fences if f.language in _SCRIPT_LANGUAGES}
    line = max(sizes, key=sizes.__getitem__, default=0)
    if sizes.get(line, 0) >= _LONG_BLOCK_LINES:
        long_blocks = sum(size >= _LONG_BLOCK_LINES for size in sizes.values())
        yield Hit(f"This block holds {sizes[line]:,} lines of code{and_more(long_blocks)}", line)
    elif sum(sizes.values()) >= _MUCH_CODE_LINES:
        yield Hit(f"The body holds {sum(sizes.values()):,} lines of shell or Python in {len(sizes):,} blocks", line)


@rule("size", Severity.NOTE, help="Say it once.", bad=example(_STEP * 2), good=example(_STEP), weight=2)
def repeated_text(skill: Skill) -> Iterator[Hit]:
    """A sentence that is said again costs its tokens again, and the copies drift apart."""
    first: dict[str, int] = {}
    repeats = []
    for paragraph in skill.main.markdown.paragraphs:
        may_repeat = len(paragraph.text) >= 60 and not paragraph.in_table
        for sentence in _FULL_STOP.split(paragraph.text) if may_repeat else ():
            if len(sentence) >= 60 and sentence.count("`") < 2 and "](" not in sentence:
                if sentence in first:
                    repeats.append((paragraph.line, sentence))
                first.setdefault(sentence, paragraph.line)
    if repeats:
        line, sentence = repeats[0]
        yield Hit(f'"{shorten(sentence, 50)}" already stands on line {first[sentence]}{and_more(len(repeats))}', line)


@rule(
    "size",
    Severity.NOTE,
    help="Put a list of its sections at the top.",
    bad={"SKILL.md": example("For rye, read flours.md."), "flours.md": "«## Rye\n\nLess water.\n» × 70"},
    good={"SKILL.md": example("For rye, read flours.md."), "flours.md": "## Contents\n«## Rye\n\nLess.\n» × 70"},
)
def reference_without_contents(skill: Skill) -> Iterator[Hit]:
    """Agents often read only the top of a long file. A table of contents there shows them what else it holds."""
    long = [
        file
        for file in layout(skill).documents()
        if file is not skill.main
        and file.data.count(b"\n") > _LONG_REFERENCE_LINES
        and file.data.count(b"\n#") >= 3
        and not _CONTENTS.search(file.text[:2500].lower())
    ]
    if long:
        longest = max(long, key=lambda file: len(file.data))
        others = f" (and {len(long) - 1:,} more like it)" if long[1:] else ""
        yield Hit(f"This file has {len(longest.lines):,} lines and no table of contents{others}", 1, longest.path)
