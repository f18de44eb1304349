"""The top of the main screen: where you are, the scores, and the skills to choose from."""

from rich.console import RenderableType
from rich.text import Text

from skilldoctor.report.terminal import scores
from skilldoctor.report.terminal.parts import ACCENT, BAD, DOUBT, GOOD, QUIET, line, money, sparkline
from skilldoctor.report.terminal.triggers import RIVALS_FROM, in_short
from skilldoctor.tui.session import AppSession, SkillViewModel
from skilldoctor.tui.widgets import fitted

TREND = 12

_SENTENCE = len("and on 10 of 10 that it should not (+1 unsure)")


def title(session: AppSession, width: int) -> Text:
    view = session.view
    state = ("✖ cannot read", BAD) if view.problem or session.problem else ("● watching", GOOD)
    left = line((" skilldoctor  ", QUIET), (view.card.skill.name if view.card else view.path.name, "bold"), "  ", state)
    backend = "local estimate" if session.backend == "local" else session.backend
    spent = money(session.spent) if session.spent_is_exact else f"up to {money(session.spent)}"
    rivals = (
        f"rivals {RIVALS_FROM[view.status.target.rivals_from]}"
        if view.status and view.status.target.neighbours
        else None
    )
    facts = [f"{view.card.rubric} rubric" if view.card else None, rivals, backend, spent]
    while len(right := " · ".join(filter(None, facts)) + " ") + left.cell_len > width - 2 and facts:
        facts.pop(0)
    return line(fitted(left, width - len(right)), (right, QUIET))


def pillars_width(view: SkillViewModel, bar_width: int) -> int:
    """Room for the longest title, the bar, the points and their change, so that a change moves nothing."""
    titles = [line(pillar.title).cell_len for pillar in view.card.pillars] if view.card else []
    return min(max([11, *titles]), 24) + bar_width + (16 if bar_width <= 10 else 21)


def pillars(view: SkillViewModel, bar_width: int) -> list[RenderableType]:
    """The grade with its trend, and a bar for each pillar."""
    if view.card is None:
        return [line(("No scores" if view.problem else "Reading…", QUIET))]
    moved = scores.change(view.card.score, view.earlier.score if view.earlier else None)
    past = view.explained.history.scores[-TREND:] if view.explained else []
    first = line(scores.grade(view.card), " ", moved, " ", (sparkline(past) if len(past) > 1 else "", ACCENT))
    if view.problem:
        first += line((" stale", f"bold {DOUBT}"))
    elif not view.card.gate_passed:
        first += line((" security gate: fail", f"bold {BAD}"))
    else:
        first += line((" capped" if view.card.capped_by else " from the files", BAD if view.card.capped_by else QUIET))
    return [first, scores.pillars(view.card)]


def trigger_rates(view: SkillViewModel, room: int) -> list[RenderableType]:
    """The trigger rates beside the scores: measured if they can be, or else estimated."""
    status, narrow = view.status, room < _SENTENCE
    if status is None:
        return [line("")]
    if status.spec_problem:
        return [line(("The eval spec cannot be read", BAD))]
    if status.estimate is None:
        return [line(("No prompts to test it on" if status.target.entry else "Not offered to the model", QUIET))]
    if measured := status.measured:
        title = "Measured fires" if room < 34 else f"Measured on {measured.cost.model}"
        rest = [line((f"{measured.unmeasured} more not measured", DOUBT))] if measured.unmeasured else []
        return [line((title, QUIET)), in_short(measured.results, narrow=narrow), *rest]
    title = "Estimated fires" if narrow else "Estimated on a draft" if status.target.spec.draft else "Estimated"
    stale = [line(("This text is not measured", DOUBT))] if status.was_measured else []
    return [line((title, QUIET)), in_short(status.estimate.results, narrow=narrow), *stale]


def skill_row(session: AppSession, index: int, width: int) -> Text:
    path = session.paths[index]
    row, view = session.summary(path), session.view if path == session.selected else None
    card, problem = (view.card or row.card, view.problem) if view else (row.card, row.problem)
    staged = bool(view.preview) if view and view.status else row.staged
    grade = line(("✖", BAD)) if problem else scores.grade(card) if card else line(("…", QUIET))
    tail = line(("● " if staged else "", ACCENT), fitted(grade, max(5, grade.cell_len), right=True))
    return line(fitted(line(path.name), width - tail.cell_len - 2), " ", tail)
