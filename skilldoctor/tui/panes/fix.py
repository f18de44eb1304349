"""The Fix tab."""

import contextlib
from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from skilldoctor.checks.editing import with_description
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.proposals.outcome import RepairOutcome, RepairVerdict
from skilldoctor.proposals.sets import StagedSkill
from skilldoctor.repair.candidates import SavedCandidate
from skilldoctor.repair.result import dropped_names_note
from skilldoctor.report.terminal import proposals
from skilldoctor.report.terminal.parts import ACCENT, BLANK, DOUBT, GOOD, QUIET, TICK, hanging, line
from skilldoctor.skill.snapshot import Skill
from skilldoctor.tui.panes.base import STALE, FileLocation, ListPane
from skilldoctor.tui.session import CandidateRow
from skilldoctor.tui.widgets import RowList, error_line, with_keys
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural

_EMPTY = (
    "`f` finds out why the skill would not fire, and stages a fix in SKILL.md.proposed. You read it here, side by side "
    "with your text. SKILL.md changes only when you accept."
)
_CONFLICT = "You have since edited the part of SKILL.md that this changes. It fits again if you take that edit back."
_OTHER_WAYS = "`s` says what you want first. `c` has any chat model do the writing. `t` stages a shorter body."


class FixPane(ListPane):
    """The candidate descriptions, and the selected one beside the skill's own."""

    TAB, TITLE, LIST_TITLE = "fix", "The change", "Candidates, without held-out prompts"
    ABOUT = (
        "Each description that has been tried, with the prompts that it fires on (~ marks an estimate) and its length. "
        "`↑` and `↓` show each beside your text. ● marks the proposal: `a` accepts it. `enter` stages another, `d` "
        "edits it, `e` measures it and `s` steers the next from it. `x` rejects one, `w` does so with a reason, and "
        "`u` takes that back. Only `confirmed` means that a model showed the gain on prompts that the proposer never "
        "saw."
    )

    def redraw(self) -> None:
        view = self.session.view
        rows, chosen = view.candidate_rows, view.row
        count = len(rows) if any(row.saved for row in rows) else 0
        self.show_rows(count, lambda index, _: _row(rows[index], rows), rows.index(chosen) if chosen else 0)
        estimated = any(row.saved and row.saved.counts and row.saved.counts.estimated for row in rows)
        self.rows.border_title = self.LIST_TITLE + " (~ counts unsure ones as they lean)" * estimated
        super().redraw()

    def editor_location(self) -> FileLocation | None:
        view = self.session.view
        return (view.preview.proposal.path, None) if view.preview and view.row and view.row.staged else None

    def remember_row(self, index: int) -> None:
        view = self.session.view
        if index < len(rows := view.candidate_rows):
            view.chosen, view.done = "" if index == 0 else rows[index].description, None

    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        if self.session.view.row and self.session.view.row.saved:
            await self.run_action("screen.do('stage')")

    def page_text(self) -> list[RenderableType]:
        view, row = self.session.view, self.session.view.row
        if view.status is None or row is None:
            return [error_line(problem)] if (problem := self.session.problem or view.problem) else []
        if self.session.is_running_on(self.TAB):
            return [line(("Working…", QUIET))]
        if problem := view.status.proposal_problem:
            return [error_line(problem)]
        skill, outcome = view.status.target.skill, self._last_outcome(row)
        if row.staged and (preview := view.preview):
            caveat = _CONFLICT if preview.conflict else preview.caveat
            caveats = [_warning(caveat)] if caveat else []
            own = _candidate(skill, preview.data, preview.proposal.outcome, caveats, row.saved, view.status.rest_of_set)
            return [*outcome, *own]
        if row.saved:
            return [*outcome, *_unstaged(skill, row.saved)]
        if view.repair and not view.repair.staged:
            return [*outcome, *proposals.evidence(view.repair.outcome), *_now(skill)]
        if outcome or len(view.candidate_rows) > 1:
            return [*outcome, *([] if view.outdated else _now(skill))]
        return [with_keys(_EMPTY), BLANK, with_keys(_OTHER_WAYS, QUIET)]

    def _last_outcome(self, row: CandidateRow) -> list[RenderableType]:
        """What the last key or run came to, unless the selected candidate says that itself."""
        view, rows = self.session.view, list[RenderableType]()
        if view.done:
            rows.append(hanging(line((TICK, GOOD)), line(view.done)))
        elif (repair := view.repair) and not repair.staged and repair.outcome.verdict != RepairVerdict.STOPPED:
            repeated = row.saved and row.saved.outcome and row.saved.outcome.summary == repair.outcome.summary
            rows += [] if repeated else [*[STALE] * (not view.current_repair), proposals.verdict(repair.outcome)]
        if (steering := view.steering) and (steering.keep or steering.max_length < MAX_DESCRIPTION):
            limits = [f"keep {in_words(steering.keep)}"] * bool(steering.keep)
            limits += [f"at most {steering.max_length} characters"] * (steering.max_length < MAX_DESCRIPTION)
            rows.append(line((f"Your limits: {'; '.join(limits)}.", QUIET)))
        return [*rows, BLANK] if rows else []


def _row(row: CandidateRow, rows: list[CandidateRow]) -> Text:
    counts = row.saved.counts if row.saved else None
    if row is rows[0]:
        known = [each.saved.counts_before for each in rows if each.saved and each.saved.counts_before]
        counts = min(reversed(known), key=lambda each: each.estimated, default=None)
    label = "now" if row is rows[0] else str(row.number or "file")
    mark = ("● " if row.staged else "  ", ACCENT)
    return line(mark, (f"{label:<4} ", "bold"), proposals.figures(counts, row.description), "  ", _status(row))


def _status(row: CandidateRow) -> tuple[str, str]:
    saved = row.saved
    if saved is None:
        return "the waiting proposal" if row.staged else "your description", QUIET
    if saved.rejection is not None:
        return f"rejected: {saved.rejection}".removesuffix(": "), QUIET
    outcome = saved.outcome
    if outcome and outcome.verdict == RepairVerdict.CONFIRMED and outcome.held_out:
        return f"confirmed on {plural(len(outcome.held_out.pairs), 'held-out prompt')}", GOOD
    if outcome and outcome.verdict == RepairVerdict.UNPROVEN:
        return "unproven: not measured" if outcome.estimated else "unproven: probably better", DOUBT
    if saved.fault:
        return f"dropped: {saved.fault}", QUIET
    if outcome:
        return "no gain shown", QUIET
    return "passed screening" if saved.counts and not saved.counts.estimated else "not measured", QUIET


def _unstaged(skill: Skill, saved: SavedCandidate) -> list[RenderableType]:
    caveats = [_warning(f"Dropped, because {saved.fault}.")] if saved.fault and not saved.outcome else []
    try:
        data = with_description(skill, saved.description).main.data
    except UserError as error:
        return [error_line(error), line(saved.description)]
    return _candidate(skill, data, saved.outcome, caveats, saved)


def _candidate(
    skill: Skill,
    data: bytes,
    outcome: RepairOutcome | None,
    caveats: list[RenderableType],
    saved: SavedCandidate | None,
    rest_of_set: Sequence[StagedSkill] = (),
) -> list[RenderableType]:
    dropped = dropped_names_note(skill, saved.description) if saved else None
    if dropped and not (outcome and dropped in outcome.notes):
        caveats = [*caveats, _warning(dropped)]
    quotes = {"You asked": saved.guide, "Its writer says": saved.reason} if saved else {}
    above = [*([proposals.verdict(outcome)] if outcome else []), *caveats]
    return [
        *above,
        *[BLANK] * bool(above),
        *[line((skill.name, "bold"), (f"  one of {len(rest_of_set) + 1}, accepted together", QUIET))]
        * bool(rest_of_set),
        _change(skill, data, outcome),
        *(
            part
            for other in rest_of_set
            for part in (
                BLANK,
                line((other.skill.name, "bold")),
                _change(other.skill, other.preview.data, outcome),
            )
        ),
        *[BLANK] * any(quotes.values()),
        *(line((f"{who}: ", QUIET), words) for who, words in quotes.items() if words),
        *(proposals.evidence(outcome) if outcome else []),
    ]


def _change(skill: Skill, data: bytes, outcome: RepairOutcome | None) -> RenderableType:
    """A new description is shown as the model reads it, without YAML's quotes. Any other change is shown by line."""
    new = skill.with_source(data).description
    is_mechanical = outcome is not None and outcome.verdict == RepairVerdict.REPAIRED
    with contextlib.suppress(UserError):
        if new != skill.description and not is_mechanical and with_description(skill, new).main.data == data:
            return proposals.Rewording(skill.description, new)
    return proposals.Diff(skill.main.data, data)


def _now(skill: Skill) -> list[RenderableType]:
    return [line(("Your description", "bold")), line(skill.description or "There is none.")]


def _warning(words: str) -> RenderableType:
    return hanging(line(("▲", DOUBT)), line(words))
