"""`trim` from end to end: cut what is provably spare, ask for a rewrite, check it, measure it, stage it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, plan, step
from skilldoctor.bench import paired_run
from skilldoctor.bench.paired_run import PairedRunner
from skilldoctor.bench.result import PairedRates, counted_rates
from skilldoctor.bench.tasks import runnable, skill_for_arm, spec_with_cases
from skilldoctor.proposals import staging
from skilldoctor.proposals.outcome import RepairOutcome
from skilldoctor.repair import decisions
from skilldoctor.repair.result import RepairResult
from skilldoctor.repair.trim import guard, rewriting
from skilldoctor.repair.trim.lossless import trim_losslessly
from skilldoctor.skill.snapshot import Skill
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress
from skilldoctor.util.text import estimate_tokens, in_words, plural

ATTEMPTS = 3
# With a few cases the interval is wide, so a fall of this size is not staged even if it could be noise.
MOST_LOSS = 0.1

_CHECKED = "Code, frontmatter and every sentence that sets how strict an instruction is were checked, and are intact."


class TrimVerdict(StrEnum):
    """What a trim found, and how well that is shown."""

    MEASURED = "measured"
    UNPROVEN = "unproven"
    UNMEASURED = "unmeasured"
    WORSE = "worse"
    REFUSED = "refused"
    NO_GAIN = "no_gain"


@dataclass(frozen=True)
class TrimResult(RepairResult):
    """A trim's outcome, with the pass rates if it was measured."""

    rates: PairedRates | None = None
    """The shorter body is `with_skill`, and the present one is `baseline`."""


_Found = tuple[RepairOutcome, Skill | None, PairedRates | None]


def tokens_of(skill: Skill) -> int:
    return estimate_tokens(skill.main.body)


@dataclass(frozen=True)
class Trimmer:
    """Plans and runs the trim of one skill."""

    target: EvalTarget
    context: RunContext
    tools: Sequence[str] = ()
    replace_own: bool = False
    steps: int | None = None

    def plan(self) -> Plan:
        backend, (base, _) = self.context.backend, self._lossless()
        if not self.context.has_model or _beyond_a_model(base):
            return Plan()
        decisions.require_replaceable(self.target.skill, replace=self.replace_own)
        asked = rewriting.MaskedBody.of(base.main).request()
        again = step("another try, if a rewrite is refused", backend, [asked] * (ATTEMPTS - 1), optional=True)
        steps, cached = [step("a shorter body", backend, [asked]), again], 0
        if runnable(spec_with_cases(self.target.skill, self.target.spec)):
            # The rewrite does not exist yet. A text of the same length that no cache knows prices it.
            runner = self._runner(base.with_source(base.main.data + b"\0"))
            paired_run.require_files_possible(runner.pairing, backend)
            runs, cached = runner.plan(("answers with the shorter body", "answers with the present one"))
            steps += [replace(each, optional=True) for each in runs]
        return plan(backend, steps, cached)

    async def run(self) -> TrimResult:
        skill, earlier = self.target.skill, self.context.cost()
        outcome, proposed, rates = await self._find()
        await asyncio.sleep(0)  # An offline trim never waits, so this is where a cancelled one stops.
        staged = None
        if proposed:
            decisions.require_replaceable(skill, replace=self.replace_own)
            if (old := staging.pending(skill)) and old.data != proposed.main.data:
                outcome = replace(outcome, notes=(*outcome.notes, "It replaces the proposal that was pending."))
            staged = staging.stage(skill, proposed.main.data, outcome, replace=self.replace_own)
        return TrimResult(skill, outcome, proposed, staged, self.context.cost().since(earlier), rates)

    def _lossless(self) -> tuple[Skill, str]:
        skill = self.target.skill
        if skill.main.is_binary or skill.main.utf16_codec:
            raise UserError("this file is not UTF-8 text, so it cannot be trimmed. Save it as UTF-8", skill.file)
        if skill.main.text.count("\r") > 2 * skill.main.text.count("\n"):
            raise UserError("its lines end in a lone CR, which hides its structure. Save it with LF", skill.file)
        if skill.frontmatter.opening and not skill.frontmatter.closing:
            raise UserError("it is not clear where the frontmatter ends. `skilldoctor why` shows the fault", skill.file)
        trimmed = trim_losslessly(skill.main)
        return skill.with_source(trimmed.data), in_words([plural(n, what) for what, n in trimmed.removed.items()])

    async def _find(self) -> _Found:
        backend, (base, removed) = self.context.backend, self._lossless()
        obstacle = _beyond_a_model(base) if self.context.has_model else "With a model, `trim` also proposes a rewrite."
        if obstacle:
            return self._offline(base, removed, obstacle)
        decisions.require_replaceable(self.target.skill, replace=self.replace_own)
        masked, refusals = rewriting.MaskedBody.of(base.main), list[str]()
        for _ in range(ATTEMPTS):
            self.context.listen(Progress("Asking for a shorter body"))
            proposed = base.with_source(await rewriting.rewrite(backend, masked, refusals))
            if not (refusals := guard.violations(base, proposed)[:12]):
                break
            self.context.listen(Progress(f"Refused a rewrite, because {refusals[0]}", milestone=True))
        else:
            summary = f"All {ATTEMPTS} rewrites changed what has to stay, so nothing was staged. In the last one:"
            offline_hint = [f"`--backend local` can still remove {removed}."] if removed else []
            notes = (*(f"{why[0].upper()}{why[1:]}" for why in refusals[:5]), *offline_hint)
            return RepairOutcome(TrimVerdict.REFUSED, summary, notes=notes), None, None
        proposed = base.with_source(trim_losslessly(proposed.main).data)  # A cut leaves gaps.
        if tokens_of(proposed) >= tokens_of(base):
            return self._offline(base, removed, f"{backend.model} found nothing more to cut.")
        if not runnable(spec_with_cases(self.target.skill, self.target.spec)):
            summary = f"{self._saving(proposed)} The skill has no cases, so nothing shows that it works as well."
            return RepairOutcome(TrimVerdict.UNMEASURED, summary, notes=(_CHECKED,)), proposed, None
        return await self._measure(proposed)

    def _offline(self, base: Skill, removed: str, note: str) -> _Found:
        if tokens_of(base) == tokens_of(self.target.skill):
            summary = "Nothing in the body is provably repeated or empty."
            return RepairOutcome(TrimVerdict.NO_GAIN, summary, notes=(note,)), None, None
        summary = f"{self._saving(base)} It removes {removed}, and rewords nothing."
        return RepairOutcome(TrimVerdict.UNMEASURED, summary, notes=(note,)), base, None

    async def _measure(self, proposed: Skill) -> _Found:
        runner = self._runner(proposed)
        cases = await runner.mark(await runner.answer())
        rates = counted_rates(cases, ("shorter body's", "present body's"))
        change = rates.lift
        summary = (
            f"{self._saving(proposed)} On {plural(change.cases, 'case')}, the pass rate goes from {rates.baseline:.0%} "
            f"to {rates.with_skill:.0%}: {change.in_points}."
        )
        lost = [case.id for case in cases if case.flip == "lost"]
        notes = (*([f"No longer passes: {in_words(lost)}."] if lost else []), *paired_run.missing_results(cases))
        if change.high < 0 or change.value < -MOST_LOSS:
            return RepairOutcome(TrimVerdict.WORSE, f"{summary} So it was not staged.", notes=notes), None, rates
        verdict = TrimVerdict.MEASURED if change.value >= 0 else TrimVerdict.UNPROVEN
        return RepairOutcome(verdict, summary, notes=(*notes, _CHECKED)), proposed, rates

    def _runner(self, proposed: Skill) -> PairedRunner:
        """The present body's runs are those of `bench`, so the two share a cache."""
        tools = paired_run.usable_tools(self.context.backend, self.tools)
        now = paired_run.pairing_of(self.target.skill, self.target.spec, self.context.runs, tools, self.steps)
        shorter = skill_for_arm(proposed, self.target.spec)
        return PairedRunner(replace(now, with_skill=shorter, baseline=now.with_skill), self.context)

    def _saving(self, proposed: Skill) -> str:
        old, new = tokens_of(self.target.skill), tokens_of(proposed)
        return f"The body goes from about {old:,} tokens to {new:,}, which saves {old - new:,} ({1 - new / old:.0%})."


def _beyond_a_model(skill: Skill) -> str | None:
    if not skill.main.markdown.paragraphs:
        return "No model was asked, since the body has no prose."
    if not guard.is_checkable(skill.main):
        return "No model was asked, since the strictness of a rewrite can be checked only in English and Chinese."
    if estimate_tokens(rewriting.MaskedBody.of(skill.main).body) > rewriting.MAX_BODY_TOKENS:
        return f"No model was asked, since the prose is over {rewriting.MAX_BODY_TOKENS:,} tokens."
    return None
