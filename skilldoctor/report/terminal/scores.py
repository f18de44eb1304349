"""Scores and findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.report.safe import safe_lines
from skilldoctor.report.terminal import breakdown
from skilldoctor.report.terminal.parts import BAD, BLANK, GOOD, MARKS, QUIET, bar, grid, hanging, line, tone
from skilldoctor.scoring.results import Scorecard
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import plural

if TYPE_CHECKING:
    from skilldoctor.scan.scanner import Scan

EXCERPT_WIDTH = 240
SHOWN_PER_RULE = 5


def scan(result: "Scan", *, verbose: bool = False) -> Iterator[RenderableType]:
    """One skill in full. Of many, a line each with their errors and warnings, unless `verbose`."""
    alone = len(result.cards) == 1 and not result.findings
    for each in result.cards:
        if alone or verbose:
            yield card(each, verbose=verbose)
        else:
            yield _brief(each)
    if result.findings:
        yield line("\n", ("Across the library", "bold"))
        yield from (finding(found, None, verbose=verbose) for found in result.findings)
    hidden = len(result.hidden) + sum(len(each.hidden) for each in result.cards)
    counts = ", ".join(plural(result.count(severity), severity.value) for severity in Severity)
    yield line(
        "" if alone else f"\n{plural(len(result.cards), 'skill')}: ",
        counts + (f", {hidden} hidden" if hidden else "") + ". ",
        (
            "These come from the files alone. "
            + ("`eval` tests triggering." if alone or verbose else "--verbose shows all."),
            QUIET,
        ),
    )


def card(result: Scorecard, *, verbose: bool = False) -> RenderableType:
    where = result.skill.location
    rows: list[RenderableType] = [
        line((result.skill.name, "bold"), "  ", grade(result), (f"  {result.rubric} rubric · {where}", QUIET)),
        *filter(None, [cap(result)]),
        BLANK,
        pillars(result),
        BLANK,
        *breakdown.extras(result, verbose=verbose),
    ]
    shown, rest = (result.findings, []) if verbose else _first_few(result.findings)
    for found in shown:
        rows += [finding(found, result.skill, verbose=verbose), BLANK]
    rows += [*rest, BLANK] if rest else []
    rows += breakdown.suggestions(result)
    return Group(*rows)


def grade(result: Scorecard) -> Text:
    return line((f"{result.score} {result.grade}", f"bold {tone(result.score / 100)}"))


def cap(result: Scorecard) -> Text | None:
    if not result.gate_passed:
        return line(
            ("Security gate: fail", f"bold {BAD}"), (f" ({result.capped_by})" if result.capped_by else "", QUIET)
        )
    return line((f"The score is capped by {result.capped_by}", BAD)) if result.capped_by else None


def pillars(result: Scorecard, earlier: Scorecard | None = None, width: int = 20) -> Table:
    """With the change since `earlier`."""
    before = {pillar.id: pillar.score for pillar in earlier.pillars} if earlier else {}
    table = grid(columns=4)
    table.columns[2].justify = "right"
    for pillar in result.pillars:
        if pillar.score is None:
            table.add_row(line(pillar.title), line(("not judged", QUIET)))
        else:
            points = line(f"{pillar.score:g}", (f"/{pillar.max:g}", QUIET))
            moved = change(pillar.score, before.get(pillar.id))
            table.add_row(line(pillar.title), bar(pillar.score / pillar.max if pillar.max else 1, width), points, moved)
    return table


def change(now: float, before: float | None) -> Text:
    moved = 0 if before is None else round(now - before, 1)
    return line((f"▲{moved:g}", GOOD) if moved > 0 else (f"▼{-moved:g}", BAD)) if moved else BLANK


def headline(found: Finding) -> Text:
    return line(MARKS[found.severity], " ", (found.place, "bold"), "  ", found.message)


def finding(found: Finding, skill: Skill | None, *, verbose: bool = False) -> RenderableType:
    rows: list[RenderableType] = [
        line((found.place, "bold"), "  ", found.message, (f"  {found.severity} · {found.rule}", QUIET))
    ]
    if skill and (verbose or found.severity is not Severity.NOTE):
        rows += excerpt(found, skill, around=int(verbose))
    if verbose:
        rows.append(line((found.reason, QUIET)))
    return hanging(line(MARKS[found.severity]), *rows, line(("→ ", GOOD), found.help))


def excerpt(found: Finding, skill: Skill, around: int = 0) -> list[Table]:
    """The source lines, with the span marked. Empty when the finding has no line."""
    file = skill.by_path.get(found.file)
    lines = safe_lines(file) if file and not file.is_binary else []
    if not found.line or found.line > len(lines):
        return []
    table = grid(columns=2)
    table.columns[0].justify = "right"
    for number in range(max(1, found.line - around), min(len(lines), found.line + around) + 1):
        here = number == found.line
        gutter = line((f"{'▸' if here and around else ''}{number} │", "" if here else QUIET))
        table.add_row(gutter, _window(lines[number - 1], found.columns if here else None, MARKS[found.severity][1]))
    return [table]


def _window(source: str, columns: Sequence[int] | None, colour: str) -> Text:
    start = max(0, columns[0] - EXCERPT_WIDTH // 3) if columns and len(source) > EXCERPT_WIDTH else 0
    text = Text(source[start : start + EXCERPT_WIDTH], overflow="fold")
    if columns:
        text.stylize(f"underline {colour}", columns[0] - 1 - start, columns[1] - 1 - start)
    return line("…" * bool(start), text, "…" * (len(source) > start + EXCERPT_WIDTH))


def _brief(result: Scorecard) -> Text:
    notes = result.count(Severity.NOTE)
    gate = "" if result.gate_passed else "  security gate: fail"
    text = line(" " * (3 - len(str(result.score))), grade(result), "  ", result.skill.location, (gate, f"bold {BAD}"))
    text.append(f"  {plural(notes, 'note')}" if notes else "", QUIET)
    shown, rest = _first_few([found for found in result.findings if found.severity is not Severity.NOTE])
    rows = [line(headline(found), (f"  {found.rule}", QUIET)) for found in shown]
    return Text("\n       ", overflow="fold").join([text, *rows, *rest])


def _first_few(findings: Sequence[Finding]) -> tuple[Sequence[Finding], list[Text]]:
    """One habit in twenty places must not bury the other findings. The rest of each rule's are counted."""
    counts: Counter[str] = Counter()
    shown = []
    for found in findings:
        counts[found.rule] += 1
        if counts[found.rule] <= SHOWN_PER_RULE:
            shown.append(found)
    more = {rule: count - SHOWN_PER_RULE for rule, count in counts.items() if count > SHOWN_PER_RULE}
    return shown, [
        line((f"… and {count} more of {rule}, which --verbose shows", QUIET)) for rule, count in more.items()
    ]
