"""The best next step, in one line. Keys stand in backticks, and the first is the one to press."""

from skilldoctor.checks.finding import Severity
from skilldoctor.report.terminal.parts import ACCENT, line
from skilldoctor.tui.session import AppSession
from skilldoctor.tui.widgets import TextBlock
from skilldoctor.util.text import plural

COMPLAINT = "What did you type that did not fire?"
WAITING = {
    "triggers": "`f` goes on once you have read the draft. `space` relabels a row, `enter` rewords and `del` deletes.",
    "usage": "You once had to call this skill by hand. `y` adds a real miss and `x` dismisses it. `f` then goes on.",
}
_TOUR = (
    ("4", "A miss, and why"),
    ("y", "Pin it"),
    ("f", "Stage a fix"),
    ("a", "Accept it"),
    ("] 1", "The next skill"),
    ("a y", "Mend a finding"),
    ("O f a", "Separate rivals"),
)
_REWORDING_HELPS = ("triggers-out-of-sight", "vague-description", "short-description", "overbroad-description")


def tour() -> TextBlock:
    """What to try in the demo."""
    block = TextBlock(*(line((f"{keys:<6}", f"bold {ACCENT}"), step) for keys, step in _TOUR), id="tour")
    block.border_title = "A two-minute tour"
    return block


def next_step(session: AppSession, tab: str) -> str:
    view = session.view
    if session.problem:
        return "`N` starts a skill here. One that you add yourself will appear too."
    if view.problem:
        return "Mend this, and the skill is read again as soon as you save. `o` opens the file."
    if view.status is None or view.outdated:
        return ""
    onward = " `]` goes to the next skill." if len(session.paths) > 1 else ""
    if view.preview and tab != "fix":
        return "A proposal is waiting. `3` shows it."
    if tab == "fix" and (step := _about_candidate(session)):
        return step
    if view.done and tab == "fix":
        waiting = [path for path in session.staged if path != view.path]
        undo = " `u` takes the last change back." if view.status.can_undo or view.just_rejected else ""
        return "Done." + (f" `g` goes to the next of {len(waiting)} proposals." if waiting else onward) + undo
    return _about_tab(session, tab) or _about_triggering(session, tab) or _about_the_rest(session, tab) + onward


def _about_candidate(session: AppSession) -> str | None:
    view = session.view
    row, preview = view.row, view.preview
    if view.current_repair and view.current_repair.outcome.verdict == "stopped":
        return "The run stopped early. `f` goes on from there, and pays for nothing twice."
    if row and row.staged and preview:
        if preview.conflict:
            return "This no longer fits your SKILL.md. `d` carries its description over, and `x` rejects it."
        outcome = preview.proposal.outcome
        unmeasured = outcome is None or (outcome.estimated and _has_model(session))
        measure = ", `e` measures it" if unmeasured and (_has_model(session) or view.stats) else ""
        return (
            f"Read the change. `a` accepts it, `x` rejects it, `d` edits it{measure}{', `s` steers' * bool(row.saved)}."
        )
    if row and row.rejected:
        others = [path for path in session.staged if path != view.path]
        onward = f"`g` goes to the next of {len(others)} proposals. " if others else ""
        return f"{onward}`s` says what you would rather have. `w` gives a reason, and `u` takes the rejection back."
    if row and row.saved and row.saved.fault:
        return _after_repair(session, "no_gain")
    if row and row.saved:
        return "`enter` stages this one. `s` steers the next try from it, `d` edits it and `e` measures it."
    return "`a` goes back to the proposal, which is marked ●." if preview else None


def _about_tab(session: AppSession, tab: str) -> str | None:
    view = session.view
    if tab == "usage" and not session.may_read_usage:
        return "`y` lets skilldoctor read your transcripts, to find the requests that this skill missed."
    if tab == "usage" and (event := session.usage_event) and event.outcome in ("missed", "unwanted"):
        if event.outcome == "missed":
            return "Was this a request for the skill? `y` adds it as a pinned prompt, and `x` dismisses it."
        return "Was the skill wrong for this? `n` adds it as a pinned near miss, and `x` dismisses it."
    if tab == "review" and view.review is None:
        return "`v` starts a review."
    if tab != "bench":
        return None
    if view.bench:
        return "`↓` shows each case's two answers. `t` stages a shorter body, measured on these cases."
    if not _has_model(session):
        return "Running cases needs a model, and `m` chooses one. `t` shortens the body, and needs no model."
    return "`b` runs the cases, once you have seen the cost."


def _about_triggering(session: AppSession, tab: str) -> str | None:
    view, status = session.view, session.view.status
    assert status and view.card
    if status.spec_problem:
        return "The eval spec has a mistake. " + (
            "`o` opens it at that line." if tab == "triggers" else "`2` shows it."
        )
    if view.card.gate_passed is False:
        return "The security gate fails. " + (
            "Read the finding, and `o` opens its line." if tab == "findings" else "`1` shows the finding."
        )
    if repair := view.current_repair:
        return _after_repair(session, repair.outcome.verdict)
    if tab == "findings" and view.finding and view.finding.fix and view.finding.severity is not Severity.NOTE:
        return "This finding has a fix. `a` shows it, and you can then apply it."
    if status.autofixable:
        return "The frontmatter is misread. `f` stages a repair that changes no word."
    if status.target.entry is None:
        return None
    if (report := session.skill_usage) and (misses := len(report.unreviewed_misses)):
        return f"It seems to have missed {plural(misses, 'real request')}. `4` shows why."
    if not status.target.spec.prompts:
        return f"{COMPLAINT} `f` starts a repair, with that or without."
    per_prompt, result = status.per_prompt, status.measured or status.estimate
    pins = any(stats.prompt.pinned and not stats.passes for stats in per_prompt)
    if pins or (result and result.results.shows_a_fault):
        count = "Your prompt goes" if len(per_prompt) == 1 else "Some prompts go"
        return f"{count} wrong. `f` looks for a better description."
    if any(finding.rule in _REWORDING_HELPS for finding in view.card.findings):
        return "The description gives the model little to go on. `f` looks for a better one."
    few = not status.has_enough_prompts
    return "These prompts are too few to go by. `f` starts a repair from them." if few else None


def _after_repair(session: AppSession, verdict: str) -> str | None:
    if verdict == "not_wording":
        return "No wording can help until that cause is gone. `o` opens SKILL.md."
    if verdict != "no_gain":
        return None
    if session.view.steering_failed:
        return "That brought nothing better. `d` edits the text yourself, and `s` steers again."
    if session.view.repaired_by_chat:
        return "Nothing was staged. `n` adds a request that it missed, and `s` says what you want of the next try."
    if _has_model(session):
        return "`s` tells the proposer what to try. `d` edits the description yourself."
    return "`c` has any chat model write the description, by copy and paste. `d` edits it yourself."


def _about_the_rest(session: AppSession, tab: str) -> str:
    view, status = session.view, session.view.status
    assert status and view.card
    if any(finding.severity is not Severity.NOTE for finding in session.findings_of(view.path, view.card)):
        return (
            "`o` opens the selected finding in your editor." if tab == "findings" else "`1` shows what the rules found."
        )
    if status.target.entry is None:
        return "The model is not offered this skill. " + (
            "`o` opens SKILL.md." if tab == "listing" else "`5` says why."
        )
    if _has_model(session) and (status.measured is None or status.measured.unmeasured) and not view.was_just_measured:
        return "Some results are only estimates so far. `e` measures them on a model."
    if view.overall and view.overall.concern == "review":
        return "The review found faults. " + ("`o` opens SKILL.md." if tab == "review" else "`7` shows them.")
    unsure = sum(not (stats.right or stats.wrong) for stats in status.per_prompt)
    if unsure and not _has_model(session):
        return f"The estimate is unsure of {plural(unsure, 'prompt')}. `m` chooses a model, which can measure them."
    noise = " So few wrong prompts may be noise." * any(stats.wrong for stats in status.per_prompt)
    return f"Nothing to mend.{noise} `n` tries a prompt of your own."


def _has_model(session: AppSession) -> bool:
    return session.backend not in (None, "local")
