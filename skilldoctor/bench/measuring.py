"""`bench` from end to end, once there are answers or a model to get them from."""

import datetime
from collections.abc import Collection, Iterator, Sequence

from skilldoctor.backends.base import Backend
from skilldoctor.backends.context import DEFAULT_RUNS, RunContext
from skilldoctor.bench.cases import Arm, CaseResult
from skilldoctor.bench.funds.depth import fund_depth
from skilldoctor.bench.funds.scenarios import Scenario
from skilldoctor.bench.result import BenchResult, SecurityFindings, counted_rates
from skilldoctor.bench.runner import Answers, PairedRunner, Pairing
from skilldoctor.bench.tasks import notes_on, require_cases, skill_for_arm, spec_with_cases
from skilldoctor.checks.engine import Selection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import readable
from skilldoctor.specs import Spec
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural

_WRITING_TOOLS = ("Write", "Edit", "NotebookEdit", "Bash", "PowerShell")


def pairing_of(
    skill: Skill, spec: Spec, runs: int | None, tools: Sequence[str] = (), steps: int | None = None
) -> Pairing:
    """The skill against no skill, on the spec's cases."""
    cases = require_cases(skill, spec)
    return Pairing(cases, skill_for_arm(skill, spec), None, runs or spec.runs or DEFAULT_RUNS, tools, steps)


def require_model(context: RunContext) -> None:
    if not context.has_model:
        raise UserError(
            "bench needs a model to answer the cases, and the local backend has none. Set ANTHROPIC_API_KEY or install "
            "Claude Code. Or let any other agent answer: `skilldoctor bench SKILL --prepare DIR` writes the tasks, and "
            "`--grade DIR` marks them"
        )


def usable_tools(backend: Backend, allowed: Sequence[str]) -> tuple[str, ...]:
    return tuple(allowed) if backend.capabilities.runs_tools else ()


def require_files_possible(pairing: Pairing, backend: Backend) -> tuple[str, ...]:
    """Refuse a run that cannot write if every assertion is on written files. Returns a note if some are."""
    assertions = [assertion for case in pairing.cases for assertion in case.assertions]
    count = sum(assertion.file is not None for assertion in assertions)
    if not count or any(tool.startswith(_WRITING_TOOLS) for tool in pairing.tools):
        return ()
    backend_flag = "" if backend.capabilities.runs_tools else "--backend claude-code "
    cause = f"on written files, and this run can write none. Pass {backend_flag}--allow-tools Write"
    if count == len(assertions):
        raise UserError(f"cannot measure: every assertion is {cause}")
    return (f"{plural(count, 'assertion is', 'assertions are')} {cause}.",)


async def conclude(
    skill: Skill,
    spec: Spec,
    runner: PairedRunner,
    answers: Answers,
    ignore: Collection[str] = (),
    notes: Sequence[str] = (),
) -> BenchResult:
    """Mark the answers, and sum them up as a result."""
    cases = await runner.mark(answers)
    counted_rates(cases)
    spec = spec_with_cases(skill, spec)
    now = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    is_funds = isinstance(runner.pairing.cases[0], Scenario)
    return BenchResult(
        readable(skill.name),
        skill.hash,
        now,
        readable(spec.path.name if spec.path else skill.main.path),
        cases,
        _security(skill, ignore),
        runner.context.cost(),
        tools=() if is_funds else tuple(runner.pairing.tools),
        notes=tuple(map(readable, (*notes, *notes_on(spec), *missing_results(cases)))),
        funds=fund_depth(cases, now.date()) if is_funds else None,
    )


def _security(skill: Skill, ignore: Collection[str]) -> SecurityFindings:
    findings = audit(skill, Selection(ignore=frozenset(ignore), themes=frozenset({SECURITY}))).findings
    errors, warnings = (
        tuple(dict.fromkeys(found.rule for found in findings if found.severity is severity))
        for severity in (Severity.ERROR, Severity.WARNING)
    )
    return SecurityFindings(errors, warnings)


def missing_results(cases: Sequence[CaseResult]) -> Iterator[str]:
    """A note on each kind of result that is missing."""
    runs = [run for case in cases for arm in Arm for run in case.runs(arm)]
    if errors := [run.error for run in runs if run.error]:
        yield f"{plural(len(errors), 'run')} ended in an error, which is never a fail. The last one: {errors[-1]}."
    if missing := sum(run.missing for run in runs):
        yield f"{plural(missing, 'answer is', 'answers are')} missing, which is never a fail."
    if any(mark.score is None for run in runs if not run.error for mark in run.marks):
        yield "Assertions in prose were not judged, since that needs a model."
    if unpaired := [case.id for case in cases if any(case.rate(arm) is None for arm in Arm)]:
        yield f"Left out of the rates, for lack of a result in both arms: {in_words(unpaired)}."
