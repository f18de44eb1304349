"""What makes a trigger eval a gate: limits on its rates, and pinned prompts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilldoctor.specs.model import Spec
from skilldoctor.triggers.evaluation import Evaluation
from skilldoctor.triggers.results import PromptStats
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural, shorten

_RATES = {True: "recall", False: "false-fire rate"}
_PROMPTS = {True: "prompts that should fire", False: "prompts that should not fire"}
_ROUNDING = 1e-9


@dataclass(frozen=True)
class TriggerGates:
    """The limits that `eval` was given."""

    min_recall: float | None = None
    max_false_fire: float | None = None

    def require_prompts(self, spec: Spec) -> None:
        """Raise if a gate lacks its kind of prompt. Call this before any money is spent."""
        sides = {prompt.should_trigger for prompt in spec.prompts}
        for side in self._by_side:
            if sides and side not in sides:
                raise UserError(f"the gate needs a {_RATES[side]}, and this spec has no {_PROMPTS[side]}", spec.path)

    def breaches(self, result: Evaluation) -> Iterator[str]:
        """The gates that fail. Raises for one that would pass or fail by how the calls that failed had gone."""
        name, results = result.target.skill.name, result.results
        for pinned in (stats for stats in results.per_prompt if stats.prompt.pinned):
            quoted = f'the pinned prompt "{shorten(pinned.prompt.text, 80)}"'
            worst, best = _right_share([pinned]) if pinned.errors else (pinned.passes, pinned.passes)
            if best <= 0.5:
                did = "does not fire for" if pinned.prompt.should_trigger else "fires for"
                yield f"{name} {did} {quoted}{' (estimated)' * results.estimated}"
            elif worst <= 0.5:
                raise _undecided(f"{quoted} of {name}", [pinned])
        for side, limit in self._by_side.items():
            prompts, rate = results.side(side), (results.recall if side else results.false_fire).rate or 0
            right, needed = (rate, limit) if side else (1 - rate, 1 - limit)
            worst, best = (right, right) if results.estimated else _right_share(prompts)
            if needed - best > _ROUNDING:
                yield f"{name} has a {_RATES[side]} of {_percent(rate)}, and the limit is {_percent(limit)}"
            elif needed - worst > _ROUNDING:
                raise _undecided(f"the {_RATES[side]} of {name}", prompts)

    @property
    def _by_side(self) -> dict[bool, float]:
        limits = {True: self.min_recall, False: self.max_false_fire}
        return {side: limit for side, limit in limits.items() if limit is not None}


def _right_share(prompts: Sequence[PromptStats]) -> tuple[float, float]:
    """The share of right runs had every error gone wrong, and had every one gone right."""
    right, errors = sum(stats.right_runs.hits for stats in prompts), sum(stats.errors for stats in prompts)
    total = errors + sum(stats.runs for stats in prompts)
    return right / total, (right + errors) / total


def _undecided(what: str, prompts: Sequence[PromptStats]) -> UserError:
    failed = plural(sum(stats.errors for stats in prompts), "call")
    return UserError(
        f"cannot judge {what}: {failed} failed, and could decide it either way. Run it again to retry those"
    )


def _percent(share: float) -> str:
    return f"{100 * share:.4g}%"
