"""What the host shows the model, and the stages on the way there."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from skilldoctor.diagnose.stages import Cause, Stage, Status
from skilldoctor.diagnose.why import Diagnosis
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, hanging, line
from skilldoctor.report.terminal.triggers import explanation
from skilldoctor.util.text import plural, shorten

MAX_LISTED = 150
MAX_ERRORS = 5

_TITLES = {Stage.BUDGET: "Within budget"}
_MARKS = {
    Status.PASSED: (TICK, GOOD),
    Status.FAILED: (CROSS, BAD),
    Status.DOUBTFUL: ("▲", DOUBT),
    Status.NOT_CHECKED: ("–", QUIET),
}


def diagnosis(result: Diagnosis, how_to_fix: str = "`skilldoctor check --fix` applies") -> RenderableType:
    """Each stage from found to loaded, with what stops the skill there. `how_to_fix` starts the last line."""
    rows: list[RenderableType] = [line((f"What {result.host.title} shows the model", "bold")), _entry(result), BLANK]
    if result.remark:
        rows += [line((result.remark, DOUBT)), BLANK]
    table = grid(columns=3, gap=2)
    for each in result.stages:
        causes = [row for cause in result.causes if cause.stage is each.stage for row in _cause(cause)]
        style = QUIET if each.status is Status.NOT_CHECKED else "bold"
        title = line((_TITLES.get(each.stage, each.stage.value.title()), style))
        table.add_row(line(_MARKS[each.status]), title, Group(*causes) if causes else line((each.detail, QUIET)))
    rows.append(table)
    if result.other_errors:
        rows += [BLANK, line((f"It also has {plural(len(result.other_errors), 'error')} of other kinds", "bold"))]
        rows += [
            hanging(line((CROSS, BAD)), line((f"{error.place}: ", "bold"), error.message))
            for error in result.other_errors[:MAX_ERRORS]
        ]
    for prompt, explained in result.prompts:
        rows += [BLANK, line(f'"{shorten(safe(prompt), 200)}"'), explanation(explained, result.name)]
    if result.notes:
        rows += [BLANK, *(line((note, QUIET)) for note in result.notes)]
    if result.autofixable or any(cause.fixable for cause in result.causes):
        rows += [BLANK, line((f"{how_to_fix} the mechanical fixes, which change no word.", ACCENT))]
    return Group(*rows)


def _entry(result: Diagnosis) -> RenderableType:
    if not result.listed:
        return line(("  Nothing: the skill is not in the listing.", BAD))
    return hanging(line(" "), line((ListingEntry(result.name, result.shown or "").line, ACCENT)))


def listing(entries: Sequence[ListingEntry], name: str, title: str, *, built_ins: bool) -> RenderableType:
    """A host's listing, with the skill of this name marked."""
    rows = [
        hanging(line("▸"), line((entry.line, ACCENT))) if entry.name == name else _other(entry)
        for index, entry in enumerate(entries)
        if index < MAX_LISTED or entry.name == name
    ]
    more = [plural(len(entries) - len(rows), "more skill")] * (len(rows) < len(entries))
    more += [f"{len(BUILT_INS)} built-in skills"] * built_ins
    return Group(line((title, "bold")), *rows, *([line((f"  … and {' and '.join(more)}", QUIET))] if more else []))


def _other(entry: ListingEntry) -> Text:
    return line(("  " + shorten(safe(entry.line), 160), QUIET), ("" if entry.description else "  (name only)", DOUBT))


def _cause(cause: Cause) -> list[Text]:
    place = cause.place if cause.file else cause.place.capitalize()
    return [line((place and f"{place}: ", "bold"), cause.message), line(("→ ", GOOD), cause.cure)]
