"""skilldoctor history"""

import os
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import click

from skilldoctor.cli import options, output
from skilldoctor.report.documents import Document
from skilldoctor.report.terminal import history as views
from skilldoctor.workspace.history import History, LibraryStep, history_of, library_history
from skilldoctor.workspace.scan import ScanOptions, scan
from skilldoctor.workspace.settings import load_settings
from skilldoctor.workspace.targets import library_root, open_targets


@click.command("history", epilog=options.examples("history my-skill", "history skills/"))
@options.skill
@click.option("--rubric", metavar="NAME_OR_FILE", help="Each rubric has a history of its own.")
@options.as_json
def command(skill: Path, rubric: str | None, as_json: bool) -> None:
    """Show past scores, and what changed.

    SKILL is a skill or a folder of skills. Its present state is scored and kept first.
    """
    flags, name = {"rubric": rubric}, os.path.abspath(skill)
    settings = load_settings(skill, flags)
    with open_targets([name]) as targets, output.progress() as listen:
        root = library_root([name], targets)
        scan(targets, ScanOptions(flags), listen, root)
    if root:
        steps = library_history(root, settings)
        document, view = {"path": name, "states": list(map(_library_step, steps))}, views.library(steps)
    else:
        past = history_of(targets[0].path, settings)
        document, view = {"path": str(targets[0].path), **_history(past)}, views.history(past)
    if as_json:
        output.show_json(document | {"rubric": settings.rubric})
    else:
        output.show(view)


def _history(past: History) -> Document:
    versions = [
        {
            "at": _stamp(step.version.at),
            "hash": step.version.hash,
            "score": step.version.score,
            "grade": step.version.grade,
            "gate": "pass" if step.version.gate_passed else "fail",
            "pillars": step.version.pillars,
            "change": step.change,
            "alert": step.alert,
            "came": [asdict(seen) for seen in step.came],
            "went": [asdict(seen) for seen in step.went],
        }
        for step in past.steps
    ]
    return {"versions": versions, "events": [asdict(event) | {"at": _stamp(event.at)} for event in past.events]}


def _library_step(step: LibraryStep) -> Document:
    return {
        "at": _stamp(step.state.at),
        "skills": len(step.state.skills),
        "mean": round(step.mean, 1),
        "added": step.added,
        "removed": step.removed,
        "changed": [
            {"path": name, "before": {"score": old[0], "grade": old[1]}, "after": {"score": new[0], "grade": new[1]}}
            for name, old, new in step.moved
        ],
        "alerts": step.alerts,
    }


def _stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
