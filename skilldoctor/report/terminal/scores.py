"""Scorecards: their grades, pillars, checks and findings, and what to fix first."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.report.terminal.parts import (
    ACCENT,
    BAD,
    BLANK,
    CROSS,
    DOUBT,
    GOOD,
    MARKS,
    QUIET,
    TICK,
    TONES,
    bar,
    grid,
    hanging,
    line,
    tone,
)
from skilldoctor.report.view.headline import overall_tone, sentence, source_name
from skilldoctor.report.view.locations import source_lines
from skilldoctor.scoring.overall import Overall
from skilldoctor.scoring.results import TOP_SUGGESTIONS, CheckStatus, PillarScore, Scorecard
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import plural, shorten

if TYPE_CHECKING:  # The scanner would add 100 ms to the app's launch.
    from skilldoctor.scan.scanner import Scan


FILE_WIDTH = 120
EXCERPT_WIDTH = 240
SHOWN_PER_RULE = 5


def as_text(parts: Iterable[RenderableType]) -> str:
    """The terminal's view of something, for a file."""
    out = io.StringIO()
    Console(file=out, width=FILE_WIDTH, color_system=None).print(Group(*parts))
    return "".join(f"{row.rstrip()}\n" for row in out.getvalue().splitlines())


def scan(result: "Scan", *, verbose: bool = False) -> Iterator[RenderableType]:
    """One skill in full. Of many, a line each with their errors and warnings, unless `verbose`."""
    alone = len(result.cards) == 1 and not result.findings
    for each, distinct in zip(result.graded, result.distinct, strict=True):
        yield card(each, verbose=verbose) if alone or verbose else _brief(each, distinct)
    if result.findings:
        yield line("\n", ("Across the library", "bold"))
        yield from (finding(found, None, verbose=verbose) for found in result.findings)
    hidden = len(result.hidden) + sum(len(each.hidden) for each in result.cards)
    counts = ", ".join(plural(result.count(severity), severity.value) for severity in Severity)
    counts += f", {hidden} hidden" if hidden else ""
    subject = "" if alone else f"\n{plural(len(result.cards), 'skill')}: "
    yield line(subject, f"{counts}.", ("" if alone or verbose else " --verbose shows all.", QUIET))


def card(graded: Overall, *, verbose: bool = False) -> RenderableType:
    result, files = graded.card, graded.files
    where = f"  {result.rubric} rubric · {result.skill.location}"
    alone = f"The files alone score {files.score} {files.grade}, and gates go by that."
    rows: list[RenderableType] = [
        line((result.skill.name, "bold"), "  ", overall_grade(graded), (where, QUIET)),
        line(sentence(graded), (" `eval` measures that." * (graded.concern == "untested"), QUIET)),
        *[line((alone, QUIET))] * (files.score != result.score),
        *filter(None, [cap(result)]),
        BLANK,
        pillars(result, graded=graded),
        BLANK,
        *details(result, verbose=verbose),
    ]
    shown, rest = (result.findings, []) if verbose else _first_few(result.findings)
    for found in shown:
        rows += [finding(found, result.skill, verbose=verbose), BLANK]
    rows += [*rest, BLANK] if rest else []
    rows += suggestions(result)
    return Group(*rows)


def grade(result: Scorecard) -> Text:
    return line((f"{result.score} {result.grade}", f"bold {tone(result.score / 100)}"))


def overall_grade(graded: Overall) -> Text:
    return line((f"{graded.card.score} {graded.card.grade}", f"bold {TONES[overall_tone(graded)]}"))


def pillar_bar(pillar: PillarScore, graded: Overall | None, width: int) -> Text:
    """A pillar's bar. It is not green until a model has been run on the skill."""
    share = (pillar.score or 0) / pillar.max if pillar.max else 1
    unproven = graded is not None and not graded.is_tested and tone(share) == GOOD
    return bar(share, width, ACCENT if unproven else None)


def cap(result: Scorecard) -> Text | None:
    """Say what caps the score, if anything does."""
    if not result.gate_passed:
        cause = f" ({result.capped_by})" if result.capped_by else ""
        return line(("Security gate: fail", f"bold {BAD}"), (cause, QUIET))
    return line((f"The score is capped by {result.capped_by}", BAD)) if result.capped_by else None


def pillars(result: Scorecard, graded: Overall | None = None) -> Table:
    """A bar for each pillar, and with `graded` the source of each."""
    table = grid(columns=4, right=2)
    for pillar in result.pillars:
        if pillar.score is None:
            table.add_row(line(pillar.title), line(("not judged", QUIET)))
        else:
            points = line(f"{pillar.score:g}", (f"/{pillar.max:g}", QUIET))
            source = line((source_name(graded, pillar.id) if graded else "", QUIET))
            table.add_row(line(pillar.title), pillar_bar(pillar, graded, 20), points, source)
    return table


def change(now: float, before: float | None) -> Text:
    """An arrow with the points gained or lost, or a blank."""
    moved = 0 if before is None else round(now - before, 1)
    return line((f"▲{moved:g}", GOOD) if moved > 0 else (f"▼{-moved:g}", BAD)) if moved else BLANK


def headline(found: Finding) -> Text:
    return line(MARKS[found.severity], " ", (found.place, "bold"), "  ", found.message)


def finding(found: Finding, skill: Skill | None, *, verbose: bool = False) -> RenderableType:
    rule = (f"  {found.severity} · {found.rule}", QUIET)
    rows: list[RenderableType] = [line((found.place, "bold"), "  ", found.message, rule)]
    if skill and (verbose or found.severity is not Severity.NOTE):
        rows += excerpt(found, skill, around=int(verbose))
    if verbose:
        rows.append(line((found.reason, QUIET)))
    fix = f"  `check --{'fix' if found.fix.safe else 'diff --unsafe-fixes'}` has a fix." if found.fix else ""
    return hanging(line(MARKS[found.severity]), *rows, line(("→ ", GOOD), found.help, (fix, QUIET)))


def excerpt(found: Finding, skill: Skill, around: int = 0) -> list[Table]:
    """The source lines, with the span marked. Empty when the finding has no line."""
    if not found.line or not (lines := source_lines(found, skill)):
        return []
    table = grid(columns=2, right=0)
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


def _brief(graded: Overall, distinct: Sequence[Finding]) -> Text:
    result = graded.card
    notes = result.count(Severity.NOTE)
    gate = "" if result.gate_passed else "  security gate: fail"
    text = line(
        " " * (3 - len(str(result.score))), overall_grade(graded), "  ", result.skill.location, (gate, f"bold {BAD}")
    )
    if graded.concern not in ("unsafe", "broken", "errors"):  # Their findings follow.
        text += line("  ", ("untested", QUIET) if graded.concern == "untested" else sentence(graded))
    text.append(f"  {plural(notes, 'note')}" if notes else "", QUIET)
    shown, rest = _first_few([found for found in distinct if found.severity is not Severity.NOTE])
    if told := len(result.findings) - len(distinct):
        text.append(f"  shares {plural(told, 'finding')} with a skill above", QUIET)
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
    more = [f"{count - SHOWN_PER_RULE} more of {rule}" for rule, count in counts.items() if count > SHOWN_PER_RULE]
    return shown, [line((f"… and {each}, which --verbose shows", QUIET)) for each in more]


STATUS_MARKS = {
    CheckStatus.PASS: (TICK, GOOD),
    CheckStatus.PARTIAL: ("◐", DOUBT),
    CheckStatus.FAIL: (CROSS, BAD),
    CheckStatus.UNJUDGED: ("?", QUIET),
}


def details(card: Scorecard, *, verbose: bool = False) -> Iterator[RenderableType]:
    """What goes under the pillars: remarks, nested skills and, if `verbose`, every check."""
    lines = list(_remarks(card))
    yield from [*lines, BLANK] if lines else ()
    if card.children:
        yield from (line(("Skills inside it", "bold")), _children(card), BLANK)
    if verbose:
        yield from (checks([*card.pillars, *card.bonus]), BLANK)


def checks(pillars: Sequence[PillarScore]) -> Table:
    table = grid(columns=3)
    for pillar in pillars:
        for index, check in enumerate(pillar.checks()):
            note = f"not judged: {check.note}" if check.share is None else check.note
            text = line(check.title, (f"  {shorten(note, 160)}" if note else "", QUIET))
            table.add_row(BLANK if index else line(pillar.title), line(STATUS_MARKS[check.status]), text)
    return table


def suggestions(card: Scorecard) -> list[RenderableType]:
    """Rank what would gain the most points. A lone finding, just shown in full, needs no ranking."""
    if sum(1 if each.finding else 2 for each in card.suggestions) < 2:
        return []
    table = grid(columns=2, right=0)
    for each in card.suggestions[:TOP_SUGGESTIONS]:
        advice = line("\n", ("→ ", GOOD), each.help) if each.help and not each.finding else BLANK
        text = line(shorten(each.title, 200), (f"  {each.rule}", QUIET), advice)
        table.add_row(line((f"+{each.points:.1f}", GOOD)), text)
    return [line(("Most points to gain", "bold")), table, BLANK]


def _remarks(card: Scorecard) -> Iterator[RenderableType]:
    for pillar in card.bonus:
        if pillar.score is not None:
            yield line(f"{pillar.title} +{pillar.score:g}", (f"/{pillar.max:g}, a bonus outside the score", QUIET))
    if (package := card.package) is not None:
        factors = f"integrity {package.integrity:g}, redundancy {package.redundancy:g}"
        members = plural(package.members, "member")
        yield line(
            f"Package {package.score:g}, {package.grade}", (f"  {members}, mean {package.mean}, {factors}", QUIET)
        )
    if unjudged := card.unjudged:
        asked = sum(check.kind == "question" for check in unjudged)
        review = f" `review` has a model answer {'them' if asked == len(unjudged) > 1 else asked}." if asked else ""
        yield line((f"{plural(len(unjudged), 'check')} not judged, and left out of the score.{review}", QUIET))


def _children(card: Scorecard) -> Table:
    table = grid(columns=2, right=0)
    for child in card.children:
        top = f"  {shorten(child.suggestions[0].title, 90)}" if child.suggestions else ""
        where = child.skill.path.relative_to(card.skill.folder).as_posix()
        table.add_row(line((f"{child.score} {child.grade}", tone(child.score / 100))), line(where, (top, QUIET)))
    return table
