"""What makes a trigger eval a gate: limits on its rates, and pinned prompts."""

from collections.abc import Iterator
from dataclasses import dataclass

from skilldoctor.specs.model import Spec
from skilldoctor.triggers.evaluation import Evaluation
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import shorten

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
        """The gates that fail. A gate neither passes nor fails on the few prompts that errors have left."""
        name, results = result.target.skill.name, result.results
        for pinned in (stats for stats in results.per_prompt if stats.prompt.pinned and not stats.passes):
            quoted = f'the pinned prompt "{shorten(pinned.prompt.text, 80)}"'
            if pinned.probability is None:
                raise UserError(f"cannot judge {name}: every call failed for {quoted}. Run it again to retry those")
            did = "does not fire for" if pinned.prompt.should_trigger else "fires for"
            yield f"{name} {did} {quoted}{' (estimated)' * results.estimated}"
        for side, limit in self._by_side.items():
            rate = (results.recall if side else results.false_fire).rate
            if rate is None or results.is_patchy(side):
                raise UserError(
                    f"cannot judge the {_RATES[side]} of {name}: every call failed for most of the {_PROMPTS[side]}. "
                    "Run it again to retry those"
                )
            if (limit - rate if side else rate - limit) > _ROUNDING:
                yield f"{name} has a {_RATES[side]} of {_percent(rate)}, and the limit is {_percent(limit)}"

    @property
    def _by_side(self) -> dict[bool, float]:
        limits = {True: self.min_recall, False: self.max_false_fire}
        return {side: limit for side, limit in limits.items() if limit is not None}


def _percent(share: float) -> str:
    return f"{100 * share:.4g}%"
