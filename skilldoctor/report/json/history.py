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
            "description": step.version.description,
            "came": [asdict(finding) for finding in step.came],
            "went": [asdict(finding) for finding in step.went],
        }
        for step in past.steps
    ]
    events, rates = ([asdict(each) | {"at": _stamp(each.at)} for each in kind] for kind in (past.events, past.rates))
    return {"versions": versions, "events": events, "rates": rates}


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
