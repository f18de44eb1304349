"""What lies under a score: its checks, its nested skills, and what to mend first."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table

from skilldoctor.report.terminal.parts import BAD, BLANK, CROSS, DOUBT, GOOD, QUIET, TICK, grid, line, tone
from skilldoctor.scoring.results import TOP_SUGGESTIONS, PillarScore, Scorecard, Status
from skilldoctor.util.text import plural, shorten

STATUS_MARKS = {
    Status.PASS: (TICK, GOOD),
    Status.PARTIAL: ("◐", DOUBT),
    Status.FAIL: (CROSS, BAD),
    Status.UNJUDGED: ("?", QUIET),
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
