"""`bench` as a job, and rounds for other agents to answer."""

import os
from dataclasses import replace
from pathlib import Path

import msgspec

from skilldoctor.backends.context import RunContext
from skilldoctor.backends.plan import Plan, plan
from skilldoctor.bench import paired_run, rounds
from skilldoctor.bench.funds import TIERS, fund_spec
from skilldoctor.bench.paired_run import PairedRunner, Pairing
from skilldoctor.bench.result import BenchResult
from skilldoctor.bench.saved_results import (
    save_result,
    save_round_spec,
)
from skilldoctor.config import Settings
from skilldoctor.jobs.job import Job
from skilldoctor.skill.load import load
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError


def open_bench_target(path: Path, spec: str | None, settings: Settings) -> EvalTarget:
    """Open a skill with its spec, where `spec` may also name a tier of the fund scenarios."""
    if spec in TIERS and not os.path.isfile(spec):
        return EvalTarget(load(path), fund_spec(spec))
    return TargetLoader(settings).open(path, spec)


def bench_job(
    target: EvalTarget, context: RunContext, settings: Settings, *, save: Path | None = None, steps: int | None = None
) -> Job[BenchResult]:
    """The job of a paired run. With `save`, the run is also written to that folder as a round."""

    def ready() -> tuple[PairedRunner, tuple[str, ...]]:
        pairing = paired_run.pairing_of(target.skill, target.spec, context.runs, steps=steps)
        paired_run.require_model(context)
        backend = context.backend
        pairing = replace(pairing, tools=paired_run.usable_tools(backend, settings.allow_tools))
        notes = paired_run.require_files_possible(pairing, backend)
        if settings.allow_tools and not pairing.tools:
            notes += (f"The {backend.name} backend can only read files, so the allowed tools were not offered.",)
        if save:
            rounds.require_free(save, target.skill)
        return PairedRunner(pairing, context), notes

    def planned() -> Plan:
        runner, _ = ready()
        tools = f", with {', '.join(runner.pairing.tools)} allowed" if runner.pairing.tools else ""
        names = (f"answers with the skill{tools}", f"answers without it{tools}")
        return plan(context.backend, *runner.plan(names))

    async def work() -> BenchResult:
        runner, notes = ready()
        answers = await runner.answer()
        result = save_result(
            await paired_run.conclude(target.skill, target.spec, runner, answers, settings.ignore, notes)
        )
        if save:
            save_round_spec(rounds.prepare(save, target.skill, runner.pairing), target.skill, target.spec)
            rounds.write_answers(save, answers)
            rounds.save_result(save, result)
        return result

    return Job(context, planned, work)


def prepare_round(target: EvalTarget, folder: Path, settings: Settings) -> Pairing:
    pairing = paired_run.pairing_of(target.skill, target.spec, settings.runs)
    save_round_spec(rounds.prepare(folder, target.skill, pairing), target.skill, target.spec)
    return pairing


def grade_job(target: EvalTarget, context: RunContext, settings: Settings, folder: Path) -> Job[BenchResult]:
    """The job of grading a round. Only assertions in prose need a model."""
    opened, skill = rounds.open_round(folder), target.skill
    pairing = paired_run.pairing_of(target.skill, target.spec, opened.runs)
    runner = PairedRunner(replace(pairing, cases=rounds.cases_of(opened, pairing.cases, folder)), context)
    answers = rounds.read_answers(folder, runner.pairing)
    judged = [assertion.judged for case in runner.pairing.cases for assertion in case.assertions]
    changed = (
        "The skill has changed since this round was prepared. Only the security part is of the skill as it is now."
    )

    def planned() -> Plan:
        if context.has_model:
            judging, cached = runner.plan_judging(answers)
            return plan(context.backend, [judging], cached)
        if all(judged):
            raise UserError("every assertion here is in prose, which only a model can judge. Choose another --backend")
        return Plan()

    async def work() -> BenchResult:
        notes = [changed] if opened.hash != skill.hash else []
        result = await paired_run.conclude(target.skill, target.spec, runner, answers, settings.ignore, notes)
        result = save_result(msgspec.structs.replace(result, hash=opened.hash, from_round=True))
        # Marks that a judge was paid for are not replaced by a result that lacks them.
        poorer = any(judged) and not context.has_model and (folder / rounds.RESULT).exists()
        if None not in answers.values() and not poorer and os.access(folder, os.W_OK):
            rounds.save_result(folder, result)
        return result

    return Job(context, planned, work)
