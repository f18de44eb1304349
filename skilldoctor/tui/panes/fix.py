"""The Fix tab."""

from rich.console import RenderableType

from skilldoctor.report.terminal import proposals
from skilldoctor.report.terminal.parts import BLANK, DOUBT, GOOD, QUIET, TICK, hanging, line
from skilldoctor.tui.panes.base import STALE, BasePane, Place, trouble
from skilldoctor.tui.widgets.text import keyed

_EMPTY = (
    "`f` finds out why the skill would not fire, and stages a fix in SKILL.md.proposed. You read it here, side by side "
    "with your text. SKILL.md changes only when you accept."
)


class Pane(BasePane):
    ABOUT = (
        "A proposal beside your text, with the prompts that it flips. `f` looks for a better description and `t` for a "
        "shorter body. `a` accepts, `x` rejects and `u` takes an accept back. `d` or `o` edits the proposal, and `e` "
        "measures it again. Only `confirmed` means that a model showed the gain on prompts that the proposer never saw."
    )

    def redraw(self) -> None:
        self.text.show(*self.job_report("fix"), *self._content())

    def place(self) -> Place | None:
        preview = self.session.view.preview
        return (preview.proposal.path, None) if preview else None

    def _content(self) -> list[RenderableType]:
        view, running = self.session.view, self.session.running
        if view.examination is None:
            return [trouble(problem)] if (problem := self.session.problem or view.problem) else []
        if running and (running.tab, running.path) == ("fix", view.path):
            return [line(("Working…", QUIET))]
        if problem := view.examination.proposal_problem:
            return [trouble(problem)]
        if preview := view.preview:
            outcome = preview.proposal.outcome
            return [
                *([proposals.verdict(outcome)] if outcome else []),
                *([hanging(line(("▲", DOUBT)), line(preview.caveat))] if preview.caveat else []),
                BLANK,
                proposals.Diff(view.examination.subject.skill.main.data, preview.data),
                *(proposals.evidence(outcome) if outcome else []),
            ]
        if view.done:
            return [hanging(line((TICK, GOOD)), line(view.done))]
        if view.repair and not view.repair.staged:
            outcome = view.repair.outcome
            return [*[STALE] * (not view.current_repair), proposals.verdict(outcome), *proposals.evidence(outcome)]
        return [keyed(_EMPTY), BLANK, keyed("`t` does the same for a shorter body.", QUIET)]
