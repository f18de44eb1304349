"""Whether a host finds the file and can read its frontmatter, and whether a merge was left unfinished there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from skilldoctor.checks.autofix import autofix
from skilldoctor.checks.conflicts import FINISH_MERGE, frontmatter_conflict
from skilldoctor.checks.editing import with_description
from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing, rewriting
from skilldoctor.checks.registry import BODY, example, rule
from skilldoctor.checks.rules.common import at, at_value
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.catalogue import DEFAULT, broken_by, hosts_harmed_by
from skilldoctor.hosts.faults import MAX_DESCRIPTION, READ_KEYS, Fault, faults
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.frontmatter import PROSE_KEYS, FrontmatterField
from skilldoctor.skill.plugin_links import text_link
from skilldoctor.skill.snapshot import SKILL_FILE, File, Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import one_line, shorten

_READS_ON = re.compile(r"(?:Use|Triggers?|Activates?|Invoke|Also|Do not|Not) \w")
_SHORTEST_DESCRIPTION = 20
_QUOTE = "Put the whole value in double quotes, with a backslash before any double quote inside it."


@rule(
    "loading",
    Severity.ERROR,
    help="Rename the file to SKILL.md. With Git on macOS or Windows, use `git mv`.",
    bad={"skill.md": example()},
    fatal=True,
)
def wrong_file_name(skill: Skill) -> Iterator[Hit]:
    """Hosts look for SKILL.md, spelt so. Another case works on some disks and is skipped without a word on Linux."""
    if Fault.FILE_NAME in faults(skill):
        where = " on a case-sensitive disk" if skill.main.path.lower() == SKILL_FILE.lower() else ""
        message = f"The file is named {skill.main.path}, not {SKILL_FILE}, so it is not found{where}"
        fix = Fix(f"Rename {skill.main.path} to {SKILL_FILE}", safe=True, rename=(skill.main.path, SKILL_FILE))
        yield Hit(message, hosts=broken_by(Fault.FILE_NAME), fix=fix)


@rule(
    "loading",
    Severity.ERROR,
    help="Save the file as UTF-8.",
    bad={"SKILL.md (saved as UTF-16)": example()},
    fatal=True,
)
def not_utf8_text(skill: Skill) -> Iterator[Hit]:
    """Hosts read SKILL.md as UTF-8. From UTF-16 or binary data the model gets garbage."""
    if Fault.NOT_TEXT in faults(skill):
        kind = "is saved as UTF-16" if skill.main.utf16_codec else "holds binary data"
        yield Hit(
            f"{skill.main.path} {kind}, so hosts cannot read it", 1, hosts=broken_by(Fault.NOT_TEXT), fix=repair(skill)
        )


@rule("loading", Severity.ERROR, help='Save the file as "UTF-8 without BOM".', bad="\ufeff" + example())
def byte_order_mark(skill: Skill) -> Iterator[Hit]:
    """Loaders that test the first bytes for `---` find no frontmatter behind a byte order mark."""
    if Fault.BOM in faults(skill):
        fix = replacing(skill.main, [Edit(Span(0, 1), "")], "Remove the byte order mark", safe=True)
        message = "An invisible byte order mark (BOM) comes before the opening `---`"
        yield Hit(message, 1, hosts=broken_by(Fault.BOM), fix=fix)


@rule(
    "loading",
    Severity.ERROR,
    help="Start the file with a line `---`, then `name:` and `description:`, then another line `---`.",
    bad=BODY,
    fatal=True,
)
def missing_frontmatter(skill: Skill) -> Iterator[Hit]:
    """The model chooses a skill by its description, which hosts read only from frontmatter at the top of the file."""
    if Fault.NO_FRONTMATTER not in faults(skill) or frontmatter_conflict(skill.main) or text_link(skill.main.data):
        return
    hosts = broken_by(Fault.NO_FRONTMATTER)
    if skill.main.text.startswith("---\r") and "\n" not in skill.main.text[:5]:
        message = "The lines end in a bare CR, which hosts do not take for a line break, so no frontmatter is found"
        yield Hit(message, 1, help="Save the file with LF line endings.", hosts=hosts, fix=repair(skill))
        return
    if stray := re.search(r"(?m)^[ \t]{0,8}description:", skill.main.text[:2000]):
        line = skill.main.positions.line(stray.start())
        message = f"The file does not open with a `---` line, so the description on line {line} is not read"
    else:
        message = "There is no frontmatter, so the skill has no description"
    fix = repair(skill) or (None if stray else _first_frontmatter(skill))
    yield Hit(message + _instead(skill), 1, hosts=hosts, fix=fix)


def _first_frontmatter(skill: Skill) -> Fix | None:
    """A start for the author: the folder's name, and the body's first paragraph as the description."""
    first = next((each.text for each in skill.main.markdown.paragraphs if not each.in_table), "")
    if skill.loose or not _SHORTEST_DESCRIPTION <= len(first) <= MAX_DESCRIPTION:
        return None
    try:
        data = with_description(skill, first).main.data
    except UserError:
        return None
    return rewriting(skill.main, data, "Add frontmatter, with the first paragraph as the description")


@rule(
    "loading",
    Severity.ERROR,
    help="Delete what stands before the opening `---`, or move it below the frontmatter.",
    bad="\n" + example(),
    fatal=True,
)
def late_frontmatter(skill: Skill) -> Iterator[Hit]:
    """Frontmatter counts only when its `---` is the very first thing in the file."""
    if Fault.LATE_FRONTMATTER in faults(skill) and (opening := skill.frontmatter.opening):
        what = "A comment" if "<!--" in skill.main.text[: opening.start] else "Blank space"
        message = f"{what} comes before the opening `---`, so the frontmatter is not read{_instead(skill)}"
        yield Hit(message, 1, hosts=hosts_harmed_by(skill, Fault.LATE_FRONTMATTER), fix=repair(skill))


@rule(
    "loading",
    Severity.ERROR,
    help="Put a line of exactly three dashes above the first key and below the last.",
    bad=example().replace("\n---\n", "\n"),
    fatal=True,
)
def unclosed_frontmatter(skill: Skill) -> Iterator[Hit]:
    """Without a fence of three dashes on each side, hosts find no frontmatter, or take the body for part of it."""
    if Fault.BAD_FENCE not in faults(skill) or frontmatter_conflict(skill.main):
        return
    matter, hosts = skill.frontmatter, hosts_harmed_by(skill, Fault.BAD_FENCE)
    odd = [fence for fence in (matter.opening, matter.closing) if fence and fence.of(skill.main.text) != "---"]
    if odd:
        message = f"The frontmatter is fenced with `{shorten(odd[0].of(skill.main.text), 12)}`, not `---`"
        yield replace(at(skill.main, odd[0], message + _instead(skill), hosts=hosts), fix=repair(skill))
    else:
        yield Hit(
            f"The frontmatter is never closed by a `---` line{_instead(skill)}", 1, hosts=hosts, fix=repair(skill)
        )


@rule(
    "loading",
    Severity.ERROR,
    help=_QUOTE,
    bad=example(description="Scales bread recipes. Use when\nthe user wants more loaves."),
    good=example(description="Scales bread recipes. Use when\n  the user wants more loaves."),
    fatal=True,
)
def invalid_yaml(skill: Skill) -> Iterator[Hit]:
    """When the frontmatter does not parse, Claude Code drops every key without a word, and others skip the skill."""
    if conflict := conflict_in_frontmatter(skill):
        yield conflict
    yield from (hit for hit in _syntax_errors(skill) if DEFAULT in hit.hosts)


@rule(
    "loading",
    Severity.ERROR,
    help=_QUOTE,
    bad=example(description="Scales bread recipes: flour, water and salt. Use when the user wants more loaves."),
    good=example(description='"Scales bread recipes: flour, water and salt. Use when the user wants more loaves."'),
)
def fragile_yaml(skill: Skill) -> Iterator[Hit]:
    """Claude Code repairs some invalid YAML, so the skill works for its author and fails on stricter hosts."""
    return (hit for hit in _syntax_errors(skill) if DEFAULT not in hit.hosts)


def conflict_in_frontmatter(skill: Skill) -> Hit | None:
    """The hit for a merge conflict. It replaces those for the errors that it causes, whose cures would do harm."""
    marker = frontmatter_conflict(skill.main)
    return marker and at(skill.main, marker, "A merge conflict is left in the frontmatter", help=FINISH_MERGE)


def _syntax_errors(skill: Skill) -> Iterator[Hit]:
    error = None if frontmatter_conflict(skill.main) else skill.frontmatter.error
    for fault in faults(skill) & {Fault.INVALID_YAML, Fault.UNQUOTED_VALUE}:
        if error is None:
            continue
        field = next((field for field in skill.frontmatter.fields if field.broken), None)
        cause, advice = (field and _explain(field, skill.main.text)) or (error.cause, "Mend the YAML on this line.")
        # The parser may stumble only on a later key, as after a quote that is never closed.
        inside = not field or field.line <= error.line <= skill.main.positions.line(field.span.end)
        line = field.line if field and not inside else error.line
        hosts = hosts_harmed_by(skill, fault)
        outcome = _instead(skill) if DEFAULT in hosts else ". Claude Code repairs this, but strict parsers do not"
        yield Hit(
            f"The frontmatter is not valid YAML: {cause}{outcome}", line, help=advice, hosts=hosts, fix=repair(skill)
        )


def _explain(field: FrontmatterField, text: str) -> tuple[str, str] | None:
    """The usual mistakes, in words that say more than the parser's."""
    raw, key = field.span.of(text), f"`{field.key}`"
    if text.startswith(":\u00a0", field.key_span.end):
        return f"a no-break space (U+00A0) follows `{field.key}:`", "Type a plain space."
    if text[field.span.start - 1] == ":" and raw[:1].strip():
        return f"there is no space after `{field.key}:`", "Put a space after the colon."
    if "\n\t" in raw:
        return f"{key} is indented with a tab", "Indent with spaces."
    if field.style in ("plain", ">", "|") and re.search(r"\n[^\s#]", raw):
        return f"{key} wraps onto a line that is not indented", "Indent every further line of the value by two spaces."
    if field.style == '"' and re.search(r"\\[^\\\"nt\n]", raw):
        return f"{key} has a backslash inside double quotes", "Double the backslash, or use single quotes."
    if field.style in ("'", '"') or raw[:1] in ("'", '"'):
        return f"the quotes in {key} do not pair up around the whole value", _QUOTE
    if field.style == "plain" and raw[:1] in tuple("[{*@`%"):
        return f"{key} starts with `{raw[0]}` and is not quoted", _QUOTE
    if field.style == "plain" and re.search(r":(\s|$)", raw):
        return f"{key} holds a colon and is not quoted", _QUOTE
    return None


@rule(
    "loading",
    Severity.ERROR,
    help=_QUOTE,
    bad=example(description="Converts needle sizes such as US #7. Use when the user asks which needles to buy."),
    good=example(description='"Converts needle sizes such as US #7. Use when the user asks which needles to buy."'),
    weight=2,
)
def description_cut_by_yaml(skill: Skill) -> Iterator[Hit]:
    """In an unquoted value ` #` starts a comment, and a leading `&` or `!` a tag. The words are lost in silence."""
    for above, field in pairwise(skill.frontmatter.fields):
        if above.key in PROSE_KEYS and _READS_ON.match(field.key):
            message = f"YAML takes `{shorten(field.key, 40)}` for a new key, so this line is no part of `{above.key}`"
            advice = f"Join it to `{above.key}`, and put the whole value in double quotes."
            yield at(skill.main, field.key_span, message, help=advice, hosts=broken_by(Fault.LOST_WORDS))
    for field in skill.frontmatter.fields if Fault.LOST_WORDS in faults(skill) else ():
        if not field.misread or field.broken:
            continue
        hosts = hosts_harmed_by(skill, Fault.LOST_WORDS)
        if field.comment_at is None:
            message = f"YAML takes `{shorten(field.text.split()[0], 30)}` for a tag and drops it from `{field.key}`"
            yield replace(at_value(skill, field.key, message, hosts=hosts), fix=repair(skill))
        else:
            message = f'`{field.key}` ends at "{_tail(field.value)}": ` #` starts a YAML comment, and the rest is lost'
            hit = at(skill.main, Span(field.comment_at, field.span.end), message, hosts=hosts)
            yield replace(hit, fix=repair(skill))


@rule(
    "loading",
    Severity.ERROR,
    help="Write a dash or a comma instead of `---`. Quotes do not help.",
    bad=example(description="Scales bread recipes --- use when the user wants more loaves."),
    weight=2,
)
def dashes_in_frontmatter(skill: Skill) -> Iterator[Hit]:
    """Claude Code ends the frontmatter at the first `---`, even in the middle of a line."""
    if Fault.INNER_DASHES in faults(skill) and not frontmatter_conflict(skill.main):
        start = skill.main.text.index("---", skill.frontmatter.span.start)
        message = f"`---` ends the frontmatter here, and what follows it is lost{_instead(skill)}"
        hit = at(skill.main, Span(start, start + 3), message, hosts=broken_by(Fault.INNER_DASHES))
        yield replace(hit, fix=repair(skill))


@rule(
    "loading",
    Severity.ERROR,
    help="Keep one of them.",
    bad=example(extra="description: Converts cups to grams.\n"),
)
def duplicate_key(skill: Skill) -> Iterator[Hit]:
    """YAML forbids a repeated key. Some parsers keep the last value without a word, and others reject the file."""
    file, fields = skill.main, skill.frontmatter.fields
    if frontmatter_conflict(file):
        return
    for keys in ([field.key_span for field in fields], *(field.inner_keys for field in fields)):
        first: dict[str, Span] = {}
        for span in keys:
            key = span.of(file.text).strip("\"'")
            if first.setdefault(key, span) != span:
                line = file.positions.line(first[key].start)
                message = f"`{shorten(key, 40)}` is already set on line {line}, and that value is lost"
                is_read = key in READ_KEYS and any(field.key_span == span for field in fields)
                hosts = broken_by(Fault.DUPLICATE_KEY, *[Fault.DUPLICATE_READ_KEY] * is_read)
                # Claude Code takes the last, which does harm only if the first said something else to the model.
                loses_words = len({field.text for field in fields if field.key == key == "description"}) > 1
                hit = at(file, span, message, hosts=(DEFAULT, *hosts) if is_read and loses_words else hosts)
                yield replace(hit, fix=_without_first(file, first[key], span))


def _without_first(file: File, first: Span, second: Span) -> Fix | None:
    """Drop the value that lenient parsers lose already. That is safe only if the other says the same."""
    by_key = {field.key_span: field for field in file.frontmatter.fields}
    if first not in by_key or second not in by_key:
        return None
    lost, kept = by_key[first], by_key[second]
    end = file.text.find("\n", max(lost.span.end - 1, lost.key_span.end)) + 1
    edit, same = (
        Edit(Span(file.positions.start(lost.line), end), ""),
        (lost.value, lost.text) == (kept.value, kept.text),
    )
    return replacing(file, [edit], f"Remove the `{lost.key}` on line {lost.line}", safe=same)


@analysis
def repair(skill: Skill) -> Fix | None:
    """The repair of the whole frontmatter, which changes no word."""
    if (fixed := autofix(skill)) is None:
        return None
    return rewriting(skill.main, fixed.skill.main.data, f"Mend the frontmatter ({'; '.join(fixed.changes)})", safe=True)


def _instead(skill: Skill) -> str:
    """The ending of a message: what the model is shown in place of the description."""
    view = claude_code.view(skill)
    if not view.shown or one_line(view.description) == skill.description != "":
        return ""
    return f'. Claude Code shows the model "{shorten(view.shown, 60)}"'


def _tail(value: object) -> str:
    text = one_line(str(value or ""))
    return text if len(text) <= 60 else "…" + text[-59:]
