"""The top of the main screen: where you are, and the headline with the pillars."""

import math
from itertools import zip_longest

from rich.console import RenderableType
from rich.text import Text

from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import BAD, BLANK, DOUBT, GOOD, QUIET, line, money
from skilldoctor.report.view.headline import sentence, source_name
from skilldoctor.report.view.wording import RIVALS_FROM
from skilldoctor.scoring.results import PillarScore
from skilldoctor.tui.session import AppSession, SkillViewModel
from skilldoctor.tui.widgets import fitted

_GAP, _LONGEST_TITLE, _SHORTEST_BAR, _LONGEST_BAR = 2, 24, 8, 20
_POINTS, _SOURCE, _CHANGE = len(" 19.5/25"), len(" estimated"), len(" ▼10")


def title(session: AppSession, width: int) -> Text:
    view = session.view
    state = ("✖ cannot read", BAD) if view.problem else ("● watching", GOOD)
    left = line((" skilldoctor  ", "bold"), state)
    backend = "local estimate" if session.backend == "local" else session.backend
    spent = money(session.spent) if session.spent_is_exact else f"up to {money(session.spent)}"
    target = view.status.target if view.status else None
    rivals = f"rivals {RIVALS_FROM[target.rivals_from]}" if target and target.neighbours else None
    facts = [f"{view.card.rubric} rubric" if view.card else None, rivals, backend, spent]
    while len(right := " · ".join(filter(None, facts)) + " ") + left.cell_len > width - 2 and facts:
        facts.pop(0)
    return line(fitted(left, width - len(right)), (right, QUIET))


def headline(view: SkillViewModel, width: int, *, short: bool) -> list[RenderableType]:
    """The grade and what matters most, above the pillars in as many columns as fit."""
    if view.card is None:
        return [line(("No scores" if view.problem else "Reading…", QUIET))]
    pillars = (view.overall.card if view.overall else view.card).pillars
    titles = min(max((line(pillar.title).cell_len for pillar in pillars), default=0), _LONGEST_TITLE)
    cell = titles + _POINTS + _SOURCE + _CHANGE
    columns = min(3, max(1, (width + _GAP) // (cell + 1 + _SHORTEST_BAR + _GAP)))
    bar = min(_LONGEST_BAR, (width + _GAP) // columns - _GAP - cell - 1)
    if columns == 1 and width >= 2 * titles + 28 and (short or width >= 70):
        columns, bar = 2, 0
    room = max((width + _GAP) // columns, titles + len(" 25/25 estimated "))
    height = math.ceil(len(pillars) / columns) or 1
    cells = [fitted(_pillar(view, pillar, titles, bar), room) for pillar in pillars]
    rows = zip_longest(*(cells[at : at + height] for at in range(0, len(cells), height)), fillvalue=BLANK)
    return [fitted(_verdict(view), width), *(_cropped(line(*row), width) for row in rows)]


def _verdict(view: SkillViewModel) -> Text:
    if view.overall is None:
        return line(("Reading its prompts…", QUIET))
    moved = scores.change(view.overall.card.score, view.earlier.score if view.earlier else None)
    words = ("stale: the file cannot be read now", DOUBT) if view.problem else (sentence(view.overall), "bold")
    return line(scores.overall_grade(view.overall), " " * bool(moved), moved, "  ", words)


def _pillar(view: SkillViewModel, pillar: PillarScore, titles: int, bar: int) -> Text:
    name = fitted(line(pillar.title), titles)
    if pillar.score is None:
        return line(name, (" not judged", QUIET))
    before = next((each.score for each in view.earlier.pillars if each.id == pillar.id), None) if view.earlier else None
    source = source_name(view.overall, pillar.id) if view.overall else ""
    source = source if bar > 0 else source.removeprefix("by ")
    figure = f" {pillar.score:>4g}" if bar > 0 else f" {round(pillar.score):>2}"
    return line(
        name,
        line(" ", scores.pillar_bar(pillar, view.overall, bar)) if bar > 0 else BLANK,
        figure,
        (f"/{pillar.max:<2g}", QUIET),
        (f" {source} ", "" if view.overall and pillar.id in view.overall.sources else QUIET),
        scores.change(pillar.score, before) if bar > 0 else BLANK,
    )


def _cropped(text: Text, width: int) -> Text:
    text.truncate(max(1, width), overflow="crop")
    return text
