"""The tabs that show a report which a command prints too: Listing, Bench, Review and History."""

from rich.console import RenderableType

from skilldoctor.report.terminal import bench, diagnosis, scores, usage
from skilldoctor.report.terminal.history import history
from skilldoctor.report.terminal.parts import BLANK, QUIET, line
from skilldoctor.report.terminal.review import review
from skilldoctor.review.saved_results import last_review
from skilldoctor.tui.panes.base import STALE, BasePane, ListPane
from skilldoctor.tui.widgets import with_keys
from skilldoctor.util.text import plural


class ListingPane(BasePane):
    """The skill's line in the host's listing, and its diagnosis."""

    TAB, TITLE = "listing", "From the disk to the model"
    ABOUT = (
        "The model chooses a skill from a list of names and descriptions, and sees nothing else of it. This is your "
        "skill's line in that list, and each stage that it has to pass. The palette can ask the installed Claude Code "
        "what it really lists."
    )

    def page_text(self) -> list[RenderableType]:
        view = self.session.view
        if view.explained is None:
            return [BLANK]
        found = view.probed or view.explained.diagnosis
        probed = found.probed is not None
        title = "What the installed Claude Code lists" if probed else "The listing of a session here"
        listing = diagnosis.listing(found.probed or found.listing, found.name, title, built_ins=not probed)
        stale = [STALE] * bool(view.problem)
        return [*stale, diagnosis.diagnosis(found, "The Findings tab has"), BLANK, listing]


class BenchPane(ListPane):
    """The cases of the last bench run."""

    TAB, TITLE, LIST_TITLE = "bench", "With the skill, and without", "Cases"
    ABOUT = (
        "Whether the skill helps once it is loaded. `b` runs the same cases with it and without it, on a model. The "
        "first row is the summary. `↑` and `↓` choose a case, and show its two answers with each assertion marked."
    )

    def redraw(self) -> None:
        result = self.session.view.bench
        heading = line(("Summary", "bold"), ("  each case below: without the skill → with it", QUIET))
        rows = [heading, *map(bench.case_line, result.cases)] if result else []
        self.show_rows(len(rows), lambda index, _: rows[index])
        super().redraw()

    def page_text(self) -> list[RenderableType]:
        view = self.session.view
        if view.bench is None:
            count = len(view.status.target.spec.cases) if view.status else 0
            cases = f"the spec's {plural(count, 'case')}" if count else "the cases of its eval spec"
            about = f"A skill that fires may still add nothing. `b` runs {cases} with the skill and without it."
            return [with_keys(about), BLANK, line(("It needs a model, and shows the cost before it starts.", QUIET))]
        stale = [STALE] * (view.card is None or view.card.skill.hash != view.bench.hash)
        chosen = self.rows.cursor
        return [*stale, bench.case_detail(view.bench.cases[chosen - 1]) if chosen else bench.summary(view.bench)]


_NO_REVIEW = (
    "Some questions no rule can answer, such as whether the steps make sense. `v` has a model answer them, with quotes "
    "that are checked against the files. Any chat model will do, so it needs no key."
)


class ReviewPane(BasePane):
    """The last review, or else the rubric's checks."""

    TAB, TITLE = "review", "A model's review"
    ABOUT = (
        "A model's answers to the rubric's questions, each with its evidence. An answer with an invented quote is not "
        "counted. `v` asks for the rubric, the domain and who answers. `r` scores by the next rubric."
    )

    def page_text(self) -> list[RenderableType]:
        view = self.session.view
        if view.card is None or view.settings is None:
            return []
        if result := view.review or last_review(view.card.skill, view.settings.rubric):
            return [*[STALE] * (result.card.skill.hash != view.card.skill.hash), review(result)]
        checks = scores.checks([*view.card.pillars, *view.card.bonus])
        return [with_keys(_NO_REVIEW), BLANK, line(("This rubric's checks", "bold")), checks]


class HistoryPane(BasePane):
    """The scored versions of the skill."""

    TAB, TITLE = "history", "Versions"
    ABOUT = (
        "Every version of this skill that was scored, newest first, with its new and mended findings and the fixes "
        "that you accepted. Each rubric has a history of its own. `C` compares all that is open with a git revision."
    )

    def page_text(self) -> list[RenderableType]:
        explained = self.session.view.explained
        rows = [history(explained.history)] if explained and explained.history.steps else []
        for skill in report.skills if (report := self.session.skill_usage) else ():
            if report and (periods := usage.periods(skill, report.periods(skill))):
                rows = [*periods, BLANK, *rows]
        if explained is None or len(explained.history.steps) < 2:
            rows += [
                BLANK,
                with_keys("Each save adds a version here, with what is new and what is mended. `o` opens your editor."),
            ]
        return rows
