"""`fix --together` without a model: each thief gets the offline repair, with its victims' requests as near misses."""

from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.backends.context import RunContext
from skilldoctor.proposals.outcome import RepairOutcome, RepairVerdict
from skilldoctor.repair.offline_search import OfflineSearch
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.repair.set_result import SetResult, stage_together
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt
from skilldoctor.triggers.overlap import Contest, Pair
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.text import plural

_NEEDS_A_MODEL = "Drawing the line between them takes a model, or a sentence of yours on what each is not for."


async def repair_offline(
    targets: Sequence[EvalTarget], pairs: Sequence[Pair], context: RunContext, options: RepairOptions
) -> SetResult:
    taken: dict[str, list[Contest]] = {}
    for contest in (each for pair in pairs for each in pair.contests):
        taken.setdefault(contest.rival, []).append(contest)
    texts: dict[str, Skill] = {}
    found: dict[str, RepairOutcome] = {}
    by_name = {target.skill.name: target for target in targets}
    for thief in sorted(taken, key=lambda name: -len(taken[name])):
        target = by_name[thief]
        known = {prompt.text for prompt in target.spec.prompts}
        near_misses = tuple(
            Prompt(text, False) for text in dict.fromkeys(e.prompt for e in taken[thief]) if text not in known
        )
        neighbours = tuple(texts.get(each.name, each) for each in target.neighbours)
        among = replace(
            target, spec=replace(target.spec, prompts=target.spec.prompts + near_misses), neighbours=neighbours
        )
        outcome, new = await OfflineSearch(among, RunContext(model_asked=context.model_asked), options).run()
        if new and _gives_back(among, new, taken[thief]):
            texts[thief], found[thief] = new, outcome
    told = "; ".join(
        f"{thief} draws {plural(len(contests), 'request')} of {' and '.join(dict.fromkeys(e.owner for e in contests))}"
        for thief, contests in sorted(taken.items(), key=lambda item: -len(item[1]))[:3]
    )
    if texts:
        verdict = RepairVerdict.UNPROVEN
        summary = f"Probably better, by the local estimate alone: {told}, and the new text draws fewer."
    elif taken:
        verdict, summary = RepairVerdict.NO_GAIN, f"By the estimate, {told}. {_NEEDS_A_MODEL}"
    else:
        verdict, summary = (
            RepairVerdict.NO_GAIN,
            "The estimate sees no skill take another's requests. A model can tell.",
        )
    plain = RepairOutcome(verdict, summary, estimated=True)
    outcomes = [
        (target.skill, texts.get(name), replace(found[name], summary=summary) if name in found else plain)
        for name, target in by_name.items()
    ]
    victims = {contest.owner for thief in texts for contest in taken[thief]}
    repairs = stage_together(outcomes, context.cost(), replace_own=options.replace, watched=victims)
    return SetResult(verdict, summary, True, repairs, context.cost())


def _gives_back(thief: EvalTarget, new: Skill, contests: Sequence[Contest]) -> bool:
    """Whether the new text draws fewer of the contested requests."""
    search = OfflineSearch(thief, RunContext(), RepairOptions())
    prompts = [Prompt(each.prompt, False) for each in contests]
    return search.estimate(new, prompts).wrong < search.estimate(thief.skill, prompts).wrong
