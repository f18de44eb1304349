"""Printing a proposal, for every command that stages or shows one."""

import sys
from pathlib import Path

from skilldoctor.cli import output
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.repair import candidates, decisions
from skilldoctor.report import difference
from skilldoctor.report.terminal import proposals
from skilldoctor.report.terminal.parts import BLANK
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.paths import brief


def show_proposal(skill: Skill, proposed: bytes | None, outcome: RepairOutcome | None) -> None:
    if outcome:
        output.show(proposals.verdict(outcome))
    if proposed is not None:
        output.say("")
        # Marks on words are lost in a pipe, where a plain patch serves better.
        if sys.stdout.isatty():
            output.show(proposals.Diff(skill.main.data, proposed))
        else:
            output.say(difference.unified(skill.main.data, proposed, skill.main.path).rstrip("\n"))
    if outcome:
        output.show(*proposals.evidence(outcome))
        if outcome.rounds:
            output.show(BLANK, proposals.rounds(outcome.rounds, candidates.numbers(skill)))


def say_staged(skill: Skill, staged: Path) -> None:
    name = output.argument(skill.path)
    output.say(f"\nStaged {brief(staged)}. {skill.main.path} is untouched.")
    output.say(f"Next: skilldoctor accept {name}   or   skilldoctor reject {name}")


def take_back_rejection(skill: Skill, *, as_json: bool) -> None:
    staged = decisions.undo_rejection(skill)
    if as_json:
        output.show_json({"path": str(skill.path), "rejected": False, "staged": str(staged)})
    else:
        output.say("The rejection is undone.")
        say_staged(skill, staged)
