"""What the host shows the model, and the stages on the way there."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from skilldoctor.diagnose.causes import Cause, Stage
from skilldoctor.diagnose.why import Diagnosis
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal.parts import ACCENT, BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, hanging, line
from skilldoctor.report.terminal.triggers import explanation
from skilldoctor.util.text import plural, shorten

MAX_LISTED = 150

_TITLES = {Stage.BUDGET: "Within budget"}


def diagnosis(result: Diagnosis, fix: str = "`skilldoctor fix`") -> RenderableType:
    """Each stage from found to chosen, with what stops the skill there. `fix` names the way to start a repair."""
    rows: list[RenderableType] = [line((f"What {result.host.title} shows the model", "bold")), _entry(result), BLANK]
    table = grid(columns=3, gap=2)
    reached = True
    for stage in Stage:
        causes = [cause for cause in result.causes if cause.stage is stage]
        title = line((_TITLES.get(stage, stage.value.title()), "bold" if causes or reached else QUIET))
        if causes:
            mark = ("▲", DOUBT) if stage is Stage.CHOSEN else (CROSS, BAD)
            table.add_row(line(mark), title, Group(*(row for cause in causes for row in _cause(cause))))
        elif reached and (stage is not Stage.BUDGET or result.budget):
            table.add_row(line((TICK, GOOD)), title, line((_passed(stage, result), QUIET)))
        else:
            why = "not known for this host" if reached else "not reached"
            table.add_row(line(("–", QUIET)), title, line((why, QUIET)))
        reached = reached and (result.listed or not causes)
    rows.append(table)
    for prompt, explained in result.prompts:
        rows += [BLANK, line(f'"{shorten(safe(prompt), 200)}"'), explanation(explained, result.name)]
    if result.notes:
        rows += [BLANK, *(line((note, QUIET)) for note in result.notes)]
    if result.autofixable:
        rows += [BLANK, line((f"{fix} stages a mechanical repair, which changes no word.", ACCENT))]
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
    return [line((f"Line {cause.line}: " if cause.line else "", "bold"), cause.message), line(("→ ", GOOD), cause.cure)]


def _passed(stage: Stage, result: Diagnosis) -> str:
    if stage is Stage.FOUND:
        return "installed here" if result.installed else "shown as it would be once installed"
    if stage is Stage.BUDGET and result.budget:
        return f"the listing needs {result.budget[0]:,} of {result.budget[1]:,} characters"
    if stage is Stage.CHOSEN:
        return "no obstacle found, which is no proof: only a trigger eval shows that it fires"
    return "the description is read as written" if stage is Stage.PARSED else "offered to the model"
