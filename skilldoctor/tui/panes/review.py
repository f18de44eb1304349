"""The Review tab."""

from rich.console import RenderableType

from skilldoctor.report.terminal import breakdown
from skilldoctor.report.terminal.parts import BLANK, line
from skilldoctor.report.terminal.review import review
from skilldoctor.review.saved_results import last_review
from skilldoctor.tui.panes.base import STALE, BasePane
from skilldoctor.tui.widgets.text import keyed

_EMPTY = (
    "Some questions no rule can answer, such as whether the steps make sense. `v` has a model answer them, with quotes "
    "that are checked against the files. Any chat model will do, so it needs no key."
)


class Pane(BasePane):
    ABOUT = (
        "A model's answers to the rubric's questions, each with its evidence. An answer with an invented quote is not "
        "counted. `v` asks for the rubric, the domain and who answers. `r` scores by the next rubric."
    )

    def redraw(self) -> None:
        self.text.show(*self.job_report("review"), *self._content())

    def _content(self) -> list[RenderableType]:
        view = self.session.view
        if view.card is None or view.settings is None:
            return []
        if result := view.review or last_review(view.card.skill, view.settings.rubric):
            return [*[STALE] * (result.card.skill.hash != view.card.skill.hash), review(result)]
        checks = breakdown.checks([*view.card.pillars, *view.card.bonus])
        return [keyed(_EMPTY), BLANK, line(("This rubric's checks", "bold")), checks]
