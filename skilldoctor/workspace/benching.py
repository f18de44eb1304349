"""Paired runs and trimming as jobs, rounds for other agents, and what was last measured."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.checks.depth import FundDepth
from skilldoctor.errors import UserError
from skilldoctor.evals.bench import measuring, rounds
from skilldoctor.evals.bench.result import BenchResult
from skilldoctor.evals.bench.runner import Pairing, Runner
from skilldoctor.evals.funds.scenarios import TIERS, fund_spec
from skilldoctor.evals.meter import Meter
from skilldoctor.evals.plan import Plan, plan
from skilldoctor.evals.subject import Subject
from skilldoctor.repair.outcome import Repair
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import optional_state
from skilldoctor.store.shelf import Shelf
from skilldoctor.workspace.jobs import Job
from skilldoctor.workspace.settings import Settings
from skilldoctor.workspace.subjects import Opener, is_spec_file


@dataclass(frozen=True)
class _Origin:
    """Which spec a round came from. It is kept here because a round must not lead to its answer key."""

    spec: bytes


_RESULTS = Shelf("bench-results/1", BenchResult, limit=200)
_DEPTHS = Shelf("fund-depth/1", FundDepth, limit=4000)
_ORIGINS = Shelf("bench-rounds/1", _Origin, limit=4000)


def open_subject(path: Path, spec: str | None, settings: Settings) -> Subject:
    """As `Opener.open`, and `spec` may also name a tier of the fund scenarios."""
    if spec in TIERS and not os.path.isfile(spec):
        return Subject(load(path), fund_spec(spec))
    return Opener(settings.specs).open(path, spec)


def bench_job(
    subject: Subject, meter: Meter, settings: Settings, *, save: Path | None = None, steps: int | None = None
) -> Job[BenchResult]:
    """With `save`, the run is also written to that folder as a round."""

    def ready() -> tuple[Runner, tuple[str, ...]]:
        pairing = measuring.pairing_of(subject, meter.runs, steps=steps)
        backend = measuring.require_model(meter)
        pairing = replace(pairing, tools=measuring.usable_tools(backend, settings.allow_tools))
        notes = measuring.require_files_possible(pairing, backend)
        if settings.allow_tools and not pairing.tools:
            notes += (f"The {backend.name} backend can only read files, so the allowed tools were not offered.",)
        if save:
            rounds.require_free(save, subject.skill)
        return Runner(pairing, meter), notes

    def planned() -> Plan:
        runner, _ = ready()
        tools = f", with {', '.join(runner.pairing.tools)} allowed" if runner.pairing.tools else ""
        names = (f"answers with the skill{tools}", f"answers without it{tools}")
        return plan(meter.backend, *runner.plan(measuring.require_model(meter), names))

    async def work() -> BenchResult:
        runner, notes = ready()
        answers = await runner.answer(measuring.require_model(meter))
        result = _keep(await measuring.conclude(subject, runner, answers, settings.ignore, notes))
        if save:
            _remember(rounds.prepare(save, subject.skill, runner.pairing), subject)
            rounds.write_answers(save, answers)
            rounds.save_result(save, result)
        return result

    return Job(meter, planned, work)


def prepare_round(subject: Subject, folder: Path, settings: Settings) -> Pairing:
    pairing = measuring.pairing_of(subject, settings.runs)
    _remember(rounds.prepare(folder, subject.skill, pairing), subject)
    return pairing


def spec_of_round(folder: Path, path: Path) -> str | None:
    """The spec that it was prepared from, if that was on this machine and `path` is not a spec itself."""
    origin = _ORIGINS.get(rounds.open_round(folder).id)
    spec = os.fsdecode(origin.spec) if origin and not is_spec_file(path) else None
    return spec if spec and (spec in TIERS or os.path.exists(spec)) else None


def grade_job(subject: Subject, meter: Meter, settings: Settings, folder: Path) -> Job[BenchResult]:
    """Only assertions in prose need a model."""
    opened, skill = rounds.open_round(folder), subject.skill
    pairing = measuring.pairing_of(subject, opened.runs)
    runner = Runner(replace(pairing, cases=rounds.cases_of(opened, pairing.cases, folder)), meter)
    answers = rounds.read_answers(folder, runner.pairing)
    judged = [assertion.judged for case in runner.pairing.cases for assertion in case.assertions]
    changed = (
        "The skill has changed since this round was prepared. Only the security part is of the skill as it is now."
    )

    def planned() -> Plan:
        if meter.backend:
            judging, cached = runner.plan_judging(meter.backend, answers)
            return plan(meter.backend, [judging], cached)
        if all(judged):
            raise UserError("every assertion here is in prose, which only a model can judge. Choose another --backend")
        return Plan()

    async def work() -> BenchResult:
        notes = [changed] if opened.hash != skill.hash else []
        result = await measuring.conclude(subject, runner, answers, settings.ignore, notes)
        result = _keep(replace(result, hash=opened.hash, from_round=True))
        # Marks that a judge was paid for are not replaced by a result that lacks them.
        poorer = any(judged) and meter.backend is None and (folder / rounds.RESULT).exists()
        if None not in answers.values() and not poorer and os.access(folder, os.W_OK):
            rounds.save_result(folder, result)
        return result

    return Job(meter, planned, work)


def trim_job(
    subject: Subject, meter: Meter, settings: Settings, *, replace: bool = False, steps: int | None = None
) -> Job[Repair]:
    from skilldoctor.repair.trim.trimming import Trimmer

    trimmer = Trimmer(subject, meter, settings.allow_tools, replace, steps)
    return Job(meter, trimmer.plan, trimmer.run)


def last_bench(skill: Skill) -> BenchResult | None:
    """Of exactly these files."""
    return _RESULTS.get(skill.hash)


def measured_depth(skill: Skill) -> FundDepth | None:
    """From the last run of the fund scenarios on exactly these files."""
    return _DEPTHS.get(skill.hash)


def _keep(result: BenchResult) -> BenchResult:
    with optional_state():  # The result was paid for, and is worth showing even if it cannot be kept.
        _RESULTS.put(result.hash, result)
        if result.funds:
            _DEPTHS.put(result.hash, result.funds)
    return result


def _remember(made: rounds.Round, subject: Subject) -> None:
    """A spec inside the skill is found again without help, and may be several files."""
    path = subject.spec.path if subject.spec.cases else None
    if path and not path.absolute().is_relative_to(subject.skill.folder / "evals"):
        _ORIGINS.put(made.id, _Origin(os.fsencode(path.name if path.name in TIERS else path.absolute())))
