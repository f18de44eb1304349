"""The Listing tab."""

from skilldoctor.report.terminal import diagnosis
from skilldoctor.report.terminal.parts import BLANK
from skilldoctor.tui.panes.base import STALE, BasePane


class Pane(BasePane):
    ABOUT = (
        "The model chooses a skill from a list of names and descriptions, and sees nothing else of it. This is your "
        "skill's line in that list, and each stage that it has to pass. The palette can ask the installed Claude Code "
        "what it really lists."
    )

    def redraw(self) -> None:
        view = self.session.view
        if view.explained is None:
            self.text.show(BLANK)
            return
        found = view.probed or view.explained.diagnosis
        probed = found.probed is not None
        title = "What the installed Claude Code lists" if probed else "The listing of a session here"
        listing = diagnosis.listing(found.probed or found.listing, found.name, title, built_ins=not probed)
        stale = [STALE] * bool(view.problem)
        self.text.show(*self.job_report("listing"), *stale, diagnosis.diagnosis(found, "The f key"), BLANK, listing)
