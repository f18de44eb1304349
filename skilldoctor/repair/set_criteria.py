"""What the routing of a set's requests shows: who takes from whom, and whether a rewrite helped or harmed."""

from collections import Counter
from collections.abc import Collection, Sequence

from skilldoctor.proposals.outcome import Comparison
from skilldoctor.repair import criteria
from skilldoctor.triggers.routing import Request, Routing
from skilldoctor.util.statistics import HitCount, fisher_p_value
from skilldoctor.util.text import plural

Thefts = Counter[tuple[str, str]]
"""By thief and victim, the requests that a skill took in at least half of their runs."""


def thefts_in(routing: Routing, members: Collection[str]) -> Thefts:
    return Counter(
        (taker, request.skill)
        for request in routing.runs
        for taker in routing.takers(request)
        if taker in members and _is_stolen(routing, request, taker)
    )


def still_taken(thefts: Thefts) -> str:
    told = [f"{thief} still takes {plural(n, 'request')} of {victim}" for (thief, victim), n in thefts.most_common(3)]
    return f"{'; '.join(told)}."


def harm(before: Routing, after: Routing, watched: Sequence[str]) -> str | None:
    """How some skill is worse off. The more skills are tested, the stronger each one's evidence must be."""
    for name in watched:
        comparison = Comparison(before.of_skill(name), after.of_skill(name))
        if fault := criteria.broken_pin(comparison) or criteria.harm(comparison, criteria.HARM / len(watched)):
            return f"for {name}, {fault}"
    return None


def lets_go(thief: str, before: Routing, after: Routing, watched: Sequence[str]) -> bool:
    """Whether a rewritten thief gives up what it took, wherever that now goes, and does no harm to the rest."""
    stolen = [request for request in before.runs if _is_stolen(before, request, thief)]
    rest = [request for request in before.runs if request not in stolen]
    p = fisher_p_value((_passed_by(before, each, thief), _passed_by(after, each, thief)) for each in stolen)
    return p <= criteria.HARM and not harm(before.only(rest), after.only(rest), watched)


def _is_stolen(routing: Routing, request: Request, taker: str) -> bool:
    taken, runs = routing.takers(request)[taker], len(routing.runs[request])
    return request.prompt.should_trigger and taker != request.skill and 0 < runs <= 2 * taken


def _passed_by(routing: Routing, request: Request, name: str) -> HitCount:
    runs = routing.runs[request]
    return HitCount(sum(name not in run.loaded for run in runs), len(runs))
