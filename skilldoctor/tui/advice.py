"""The best next step, in one line. Keys stand in backticks."""

from skilldoctor.checks.finding import Severity
from skilldoctor.tui.session import Session, View

_REWORDING_HELPS = ("triggers-out-of-sight", "vague-description", "short-description", "overbroad-description")


def next_step(session: Session, tab: str) -> str:
    view = session.view
    if session.problem:
        return "Add a folder with a SKILL.md here, and it will appear."
    if view.problem:
        return "Mend this, and the skill is read again as soon as you save. `o` opens the file."
    if view.examination is None:
        return ""
    onward = " `]` goes to the next skill." if len(session.paths) > 1 else ""
    if view.preview:
        return _about_proposal(view, tab)
    if view.done and tab == "fix":
        waiting = [path for path in session.staged if path != view.path]
        undo = " `u` takes the last change back." if view.examination.can_undo else ""
        return "Done." + undo + (f" `g` goes to the next of {len(waiting)} proposals." if waiting else onward)
    return _about_tab(session, tab) or _about_triggering(view) or _about_the_rest(session, view) + onward


def _about_proposal(view: View, tab: str) -> str:
    assert view.preview
    if tab != "fix":
        return "A proposal is waiting. `3` shows it."
    if view.preview.conflict:
        return "This no longer fits your SKILL.md. `x` rejects it, and `f` makes a new one."
    measure = ", `e` measures it" if view.preview.proposal.outcome is None else ""
    return f"Read the change. `a` accepts it, `x` rejects it, `d` edits it{measure}."


def _about_tab(session: Session, tab: str) -> str | None:
    view = session.view
    if tab == "review" and view.review is None:
        return "`v` starts a review."
    if tab != "bench":
        return None
    if view.bench:
        return "`↓` shows each case's two answers. `t` stages a shorter body, measured on these cases."
    if session.backend == "local":
        return "Running cases needs a model, and `m` chooses one. `t` trims the body without."
    return "`b` runs the cases, once you have seen the cost."


def _about_triggering(view: View) -> str | None:
    seen = view.examination
    assert seen and view.card
    if seen.spec_problem:
        return "The eval spec has a mistake. `2` shows it, and `o` there opens it."
    if view.card.gate_passed is False:
        return "The security gate fails. Read the finding, and `o` opens its line."
    if seen.mendable:
        return "The frontmatter is misread. `f` stages a repair that changes no word."
    result = view.current_measured or seen.estimate
    weak = any(finding.rule in _REWORDING_HELPS for finding in view.card.findings)
    if repair := view.current_repair:
        return (
            "`d` edits the description, while the estimate follows each key."
            if repair.outcome.verdict == "no_gain"
            else None
        )
    if result and (rates := result.measurement).shows_a_fault:
        return f"{rates.wrong} of {len(rates.tallies)} prompts go wrong. `f` looks for a better description."
    return "The description gives the model little to go on. `f` looks for a better one." if weak else None


def _about_the_rest(session: Session, view: View) -> str:
    seen = view.examination
    assert seen and view.card
    if any(finding.severity is not Severity.NOTE for finding in view.card.findings):
        return "`o` opens the selected finding in your editor."
    if seen.subject.entry is None:
        return "The model is not offered this skill. `4` says why."
    if not seen.subject.spec.prompts:
        return "No prompts test this skill yet. `p` drafts some, and `n` tries one of yours."
    if session.backend not in (None, "local") and view.current_measured is None:
        return "So far this is an estimate. `e` measures it on a model."
    return "Nothing to mend. `n` tries a prompt of your own."
