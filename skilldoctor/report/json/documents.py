"""The JSON document of each core result, and how any document is printed."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skilldoctor.checks.finding import Finding
from skilldoctor.checks.registry import Rule, library_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.report.view.diff import unified
from skilldoctor.report.view.headline import sentence
from skilldoctor.scoring.overall import Overall
from skilldoctor.scoring.results import CheckScore, PillarScore, Scorecard, Suggestion
from skilldoctor.skill.snapshot import SKILL_FILE, Skill

# `check` would start over 100 ms later with these.
if TYPE_CHECKING:
    from skilldoctor.backends.plan import Plan, RunCost
    from skilldoctor.diagnose.why import Diagnosis
    from skilldoctor.jobs.job import Skipped
    from skilldoctor.proposals.accepting import AcceptPreview, AppliedChange
    from skilldoctor.proposals.outcome import Comparison, RepairOutcome
    from skilldoctor.repair.result import RepairResult
    from skilldoctor.scan.scanner import Scan
    from skilldoctor.triggers.evaluation import Evaluation
    from skilldoctor.triggers.results import PromptStats
    from skilldoctor.util.statistics import Rate

SCHEMA = 1

Document = dict[str, Any]


def finalize(document: Document) -> Document:
    """Add the schema number, and mask secrets."""
    return {"schema": SCHEMA, **_masked(document)}


def dumps(document: Document) -> str:
    return inert_json(finalize(document))


def inert_json(document: Document, indent: int | None = 2) -> str:
    """Encode as ASCII, which is inert in a terminal and whole in any pipe. A CI runner would obey `##[` anywhere."""
    return json.dumps(document, indent=indent).replace("##[", "\\u0023#[").replace("##vso[", "\\u0023#vso[") + "\n"


def scan(result: "Scan") -> Document:
    findings = [finding(each) | {"skills": [str(path) for path in each.skills]} for each in result.findings]
    skills = [card(each.files) | {"overall": _overall(each)} for each in result.graded]
    return {"skills": skills, "findings": findings, "hidden": len(result.hidden)}


def _overall(result: Overall) -> Document:
    pillars = [
        {"id": each.id, "score": each.score, "max": each.max, "source": result.sources.get(each.id, "files")}
        for each in result.card.pillars
    ]
    graded = {"score": result.card.score, "grade": result.card.grade, "evidence": result.evidence}
    return graded | {"tested": result.is_tested, "summary": sentence(result), "pillars": pillars}


def card(result: Scorecard) -> Document:
    return {
        **_identity(result.skill),
        "path": result.skill.origin or str(result.skill.path),
        "rubric": result.rubric,
        "score": result.score,
        "grade": result.grade,
        "gate": "pass" if result.gate_passed else "fail",
        "capped_by": result.capped_by,
        "pillars": [pillar(each) for each in result.pillars],
        "bonus": [pillar(each) for each in result.bonus],
        "unjudged": [check.id for check in result.unjudged],
        "suggestions": [suggestion(each) for each in result.suggestions],
        "skill_type": result.skill_type,
        "children": [card(each) for each in result.children],
        "package": result.package and asdict(result.package),
        "findings": [finding(each) for each in result.findings],
        "hidden": len(result.hidden),
    }


def pillar(part: PillarScore) -> Document:
    dimensions = [
        {"id": each.id, "title": each.title, "status": each.status.value, "checks": list(map(_check, each.checks))}
        for each in part.dimensions
    ]
    return {"id": part.id, "title": part.title, "score": part.score, "max": part.max, "dimensions": dimensions}


def _check(check: CheckScore) -> Document:
    return {
        "id": check.id,
        "title": check.title,
        "kind": check.kind,
        "weight": check.weight,
        "status": check.status.value,
        "share": check.share and round(check.share, 3),
        "note": check.note,
    }


def suggestion(advice: Suggestion) -> Document:
    return {
        "points": advice.points,
        "title": advice.title,
        "help": advice.help,
        "rule": advice.rule,
        "pillar": advice.pillar,
        "file": advice.finding and advice.finding.file,
        "line": advice.finding and advice.finding.line,
    }


def finding(found: Finding) -> Document:
    return {
        "rule": found.rule,
        "severity": found.severity.value,
        "file": found.file,
        "line": found.line,
        "message": found.message,
        "help": found.help,
        "hosts": list(found.hosts),
        "fixable": found.fix is not None,
        "fix": found.fix and {"title": found.fix.title, "safe": found.fix.safe},
    }


def rule(rule: Rule[Any]) -> Document:
    return {
        "id": rule.id,
        "theme": rule.theme,
        "severity": rule.severity.value,
        "scope": "library" if rule.id in library_rules() else "skill",
        "reason": rule.reason,
        "help": rule.help,
        "caps_grade": rule.fatal,
        "opt_in": rule.opt_in,
    }


def diagnosis(result: "Diagnosis") -> Document:
    return {
        "path": str(result.path),
        "name": result.name,
        "host": result.host.id,
        "listed": result.listed,
        "shown": result.shown,
        "installed": result.installed,
        "mendable": result.autofixable,
        "causes": [
            {
                "stage": cause.stage.value,
                "message": cause.message,
                "cure": cause.cure,
                "line": cause.line,
                "file": cause.file or SKILL_FILE,
                "rule": cause.rule,
            }
            for cause in result.causes
        ],
        "stages": [{"stage": s.stage.value, "status": s.status.value, "detail": s.detail} for s in result.stages],
        "other_errors": [
            {"rule": e.rule, "file": e.file, "line": e.line, "message": e.message} for e in result.other_errors
        ],
        "budget": result.budget and {"needed": result.budget[0], "allowed": result.budget[1]},
        "prompts": [
            {
                "prompt": prompt,
                "probability": explanation.estimate.probability,
                "answer": "unsure" if explanation.cannot_tell else explanation.estimate.answer.value,
                "cannot_tell": explanation.cannot_tell,
                "winner": explanation.winner,
                "words_for": explanation.words_for,
                "words_against": explanation.words_against,
                "missing": explanation.missing,
            }
            for prompt, explanation in result.prompts
        ],
        "probe": result.probed and [{"name": entry.name, "shown": entry.description} for entry in result.probed],
        "notes": [*filter(None, [result.remark]), *result.notes],
    }


def plan(planned: "Plan") -> Document:
    steps = [{"what": s.what, "calls": s.calls, "cost_usd": s.cost_usd, "optional": s.optional} for s in planned.steps]
    return {
        "plan": True,
        "backend": planned.backend,
        "model": planned.model,
        "calls": planned.calls,
        "cost_usd": planned.cost_usd and round(planned.cost_usd, 8),
        "typical_calls": planned.typical_calls,
        "typical_cost_usd": planned.typical_cost_usd and round(planned.typical_cost_usd, 8),
        "cached": planned.cached,
        "max_cost": planned.max_cost,
        "max_calls": planned.max_calls,
        "steps": steps,
    }


def run_cost(spent: "RunCost") -> Document:
    return {
        "backend": spent.backend,
        "model": spent.model,
        "calls": spent.calls,
        "cost_usd": None if spent.usage.cost_usd is None else round(spent.usage.cost_usd, 8),
        "input_tokens": spent.usage.input_tokens,
        "output_tokens": spent.usage.output_tokens,
    }


def evaluation(result: "Evaluation") -> Document:
    target, results = result.target, result.results
    return {
        **_identity(target.skill),
        "shown": result.entry.description,
        "spec": target.spec.path and str(target.spec.path),
        "draft": target.spec.draft,
        "notes": target.spec.notes,
        "rivals": [rival.name for rival in result.rivals.all_entries],
        "steps": result.steps,
        "tools": None if results.estimated else result.tools,
        **run_cost(result.cost),
        "estimated": results.estimated,
        "prompts": [_prompt_stats(stats) for stats in results.per_prompt],
        "recall": _rate(results.recall),
        "false_fire": _rate(results.false_fire),
        "precision": results.precision,
        "errors": results.errors,
    }


def comparison(results: Sequence["Evaluation"]) -> Document:
    """The first model's evaluation, whose calls and cost cover all, with the others' and where they part."""
    from skilldoctor.triggers.evaluation import disagreements  # 100 ms that `check` is spared.

    first, *others = map(evaluation, results)
    shared = ("calls", "cost_usd", "input_tokens", "output_tokens")
    compared = [{key: value for key, value in each.items() if key not in shared} for each in others]
    return first | {"compared": compared, "disagreements": [row[0].prompt.text for row in disagreements(results)]}


def _rate(share: "Rate") -> Document:
    return {"rate": share.rate, "low": share.low, "high": share.high, "n": share.n}


def repair(result: "RepairResult") -> Document:
    return {
        **_identity(result.skill),
        "staged": result.staged and str(result.staged),
        "before": {"description": result.skill.description},
        "after": result.proposed and {"description": result.proposed.description},
        **_outcome(result.outcome),
        **run_cost(result.cost),
    }


def _outcome(result: "RepairOutcome") -> Document:
    return {
        "verdict": None if result.verdict == "stopped" else str(result.verdict),
        "summary": result.summary,
        "notes": result.notes,
        "thief": result.thief,
        "estimated": result.estimated,
        "p_value": result.p_value,
        "rivals": result.rivals,
        "steps": result.steps,
        "tools": result.tools if result.steps else None,
        "held_out": _pairs(result.held_out),
        "working": _pairs(result.working),
        "draft": result.draft,
        "rounds": [{"description": r.description, "kept": r.kept, "reason": r.reason} for r in result.rounds],
        "candidates": [asdict(each) | {"length": len(each.description)} for each in result.rounds],
    }


def applied(result: "AppliedChange") -> Document:
    return {
        "path": str(result.skill.path),
        "written_to": str(result.written_to),
        "backup": str(result.backup),
        "merged": result.merged,
        "dropped": [line._asdict() for line in result.dropped],
        "description": result.skill.description,
    }


def pending(current: Skill, preview: "AcceptPreview") -> Document:
    """The proposal that is staged for a skill, as accepting it now would apply it."""
    proposal = preview.proposal
    return {
        "staged": str(proposal.path),
        "before": {"description": current.description},
        "after": {"description": current.with_source(preview.data).description},
        "diff": unified(current.main.data, preview.data, current.main.path),
        "edited": proposal.by_author,
        "conflict": preview.conflict and str(preview.conflict),
        "dropped": [line._asdict() for line in preview.dropped],
        **(_outcome(proposal.outcome) if proposal.outcome else {"verdict": None}),
    }


def rejected(backup: Path | None) -> Document:
    return {"rejected": True, "backup": backup and str(backup)}


def batch(skills: list[Document], skipped: Sequence["Skipped"], spent: "RunCost") -> Document:
    """The result of running one command on a folder of skills."""
    causes = [
        {"path": str(each.skill.path), "name": each.skill.name, "cause": str(each.error)}
        | ({"so_far": repair(each.so_far)} if each.so_far else {})
        for each in skipped
    ]
    return run_cost(spent) | {"skills": skills, "skipped": causes}


def _identity(skill: Skill) -> Document:
    return {"path": str(skill.path), "name": skill.name, "hash": skill.hash}


def _prompt_stats(stats: "PromptStats") -> Document:
    return {
        "prompt": stats.prompt.text,
        "should_trigger": stats.prompt.should_trigger,
        "probability": stats.probability,
        "answer": stats.answer.value,
        "fired": stats.fired,
        "runs": stats.runs,
        "errors": stats.errors,
        "taken_by": stats.taken_by,
        "ending": stats.ending,
        "instead": stats.instead,
        "said": stats.said or None,
        "pinned": stats.prompt.pinned,
        "origin": stats.prompt.origin.value,
    }


def _pairs(comparison: "Comparison | None") -> list[Document]:
    return [
        {"prompt": old.prompt.text, "should_trigger": old.prompt.should_trigger}
        | {"before": old.probability, "after": new.probability, "runs": [old.runs, new.runs]}
        for old, new in (comparison.pairs if comparison else ())
    ]


def _masked(value: Any, key: str = "") -> Any:
    if key in ("dimensions", "unjudged", "certificate"):
        return value  # A rubric's words, and text that was masked as it was read.
    if isinstance(value, dict):
        return {name: _masked(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item) for item in value]
    # These are our own words, and a library has thousands of them.
    return redact(value) if isinstance(value, str) and key not in ("hash", "rule", "severity", "help") else value
