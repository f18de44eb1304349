"""The JSON of the commands that take a library as one system: overlaps, repairs of a set, and changes since a base."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from skilldoctor.report.json import documents
from skilldoctor.report.json.documents import Document

if TYPE_CHECKING:
    from skilldoctor.repair.fitting import FitResult
    from skilldoctor.repair.set_result import SetResult
    from skilldoctor.scan.comparison import BaseComparison, SkillChange
    from skilldoctor.triggers.overlap import Pair
    from skilldoctor.triggers.regressions import TriggerChange


def overlaps(pairs: Sequence["Pair"]) -> Document:
    return {"estimated": all(pair.routes is None for pair in pairs), "pairs": list(map(_pair, pairs))}


def _pair(pair: "Pair") -> Document:
    return {
        "skills": pair.names,
        "paths": [str(pair.first.skill.path), str(pair.second.skill.path)],
        "estimated": pair.routes is None,
        "notable": pair.is_notable,
        "likeness": round(pair.likeness, 3),
        "mentioned": pair.mentioned,
        "prompts": [each.prompt for each in pair.contests],
        "contests": [asdict(each) for each in pair.contests],
        "taken_in_usage": pair.taken_in_usage,
        "routes": pair.routes and {owner: dict(counts) for owner, counts in pair.routes.items()},
    }


def set_repair(result: "SetResult") -> Document:
    verdict = {"verdict": result.verdict.value, "summary": result.summary, "notes": result.notes}
    staged = {"estimated": result.estimated, "staged": [str(each.staged) for each in result.staged]}
    return verdict | staged | documents.batch(list(map(documents.repair, result.repairs)), (), result.cost)


def fit(result: "FitResult") -> Document:
    cuts = [
        {"name": cut.target.skill.name, "characters": len(cut.target.skill.description), "limit": cut.limit}
        for cut in result.cuts
    ]
    change = result.recall_change and asdict(result.recall_change)
    sizes = {"needed": result.needed, "budget": result.budget, "saved": result.saved}
    return set_repair(result.result) | sizes | {"shorten": cuts, "recall_change": change}


def base(comparison: "BaseComparison") -> Document:
    return {
        "ref": comparison.ref,
        "commit": comparison.commit,
        "worse": comparison.failures,
        "unchanged": comparison.unchanged,
        "skills": list(map(_skill, comparison.skills)),
        "rivals": list(map(_skill, comparison.rivals)),
        "came": list(map(documents.finding, comparison.came)),
        "went": list(map(documents.finding, comparison.went)),
        "triggers": list(map(_triggers, comparison.triggers)),
    }


def _skill(change: "SkillChange") -> Document:
    sides = zip(("before", "after"), (change.before, change.after), change.scores, strict=True)
    return {
        "name": change.name,
        "status": change.status,
        "renamed_from": change.renamed_from,
        **{side: skill and {"description": skill.description, "score": score} for side, skill, score in sides},
        "came": list(map(documents.finding, change.came)),
        "went": list(map(documents.finding, change.went)),
    }


def _triggers(change: "TriggerChange") -> Document:
    flipped = [
        {"prompt": new.prompt.text, "should_trigger": new.prompt.should_trigger, "taken_by": new.taken_by}
        | {"before": old.probability, "after": new.probability}
        for old, new in change.flipped
    ]
    rates = {
        side: {"recall": results.recall.rate, "false_fire": results.false_fire.rate}
        for side, results in (("before", change.before), ("after", change.after))
    }
    about = {"name": change.name, "neighbour": not change.is_own, "estimated": change.after.estimated}
    return about | rates | {"worse": change.worse, "flipped": flipped}
