"""The past of a skill or a library as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from skilldoctor.report.json.documents import Document
from skilldoctor.scan.history import History, LibraryStep


def skill_document(past: History) -> Document:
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
            "came": [asdict(finding) for finding in step.came],
            "went": [asdict(finding) for finding in step.went],
        }
        for step in past.steps
    ]
    return {"versions": versions, "events": [asdict(event) | {"at": _stamp(event.at)} for event in past.events]}


def library_document(steps: Sequence[LibraryStep]) -> Document:
    return {"states": list(map(_state, steps))}


def _state(step: LibraryStep) -> Document:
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
