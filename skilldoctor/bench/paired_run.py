"""A paired run from end to end: getting both arms' answers and the judge's marks, each paid for once."""

import datetime
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from skilldoctor.backends.base import (
    MAX_FAILURES_IN_A_ROW,
    Backend,
    CallError,
    CompletionRequest,
    Task,
    TaskResult,
    for_each,
)
from skilldoctor.backends.context import DEFAULT_RUNS, RunContext
from skilldoctor.backends.keys import completion_key, task_digest, task_key
from skilldoctor.backends.plan import PlanStep, step
from skilldoctor.bench import judging
from skilldoctor.bench.funds import PASS_MARK, FundScenario, fund_depth
from skilldoctor.bench.judging import JudgeMarks
from skilldoctor.bench.result import (
    Arm,
    BenchResult,
    CaseResult,
    CaseRun,
    GradedAssertion,
    SecurityFindings,
    counted_rates,
)
from skilldoctor.bench.tasks import notes_on, require_cases, skill_for_arm, spec_with_cases, task_of, turns_of
from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import readable
from skilldoctor.specs.graders import grade
from skilldoctor.specs.model import EvalCase, Spec
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress
from skilldoctor.util.text import in_words, plural

Input = TypeVar("Input")
Value = TypeVar("Value")

Slot = tuple[int, Arm, int]
"""A case by its place in the list, an arm, and a repeat."""
Answers = Mapping[Slot, TaskResult | CallError | None]
"""None is an answer that is missing."""

# Errors come back sooner than answers do, so those of a few bad cases arrive together.
_GIVE_UP_AFTER = 2 * MAX_FAILURES_IN_A_ROW
_TASK_RESULTS = KeyValueStore("bench-work/1", TaskResult, limit=10_000, is_cache=True)
_JUDGE_MARKS: KeyValueStore[JudgeMarks] = KeyValueStore(
    "bench-rulings/1", tuple[tuple[float, str], ...], limit=20_000, is_cache=True
)
# Stands in for an answer that does not exist yet, to price its judging.
_TYPICAL_REPLY = "word " * 500


@dataclass(frozen=True)
class Pairing:
    """Two arms that differ in their skill and in nothing else."""

    cases: Sequence[EvalCase]
    with_skill: Skill
    baseline: Skill | None
    runs: int
    tools: Sequence[str] = ()
    steps: int | None = None

    @property
    def slots(self) -> list[Slot]:
        """Every run to make. The arms take turns, so that a model that drifts during the run favours neither."""
        return [(index, arm, repeat) for repeat in range(self.runs) for index in range(len(self.cases)) for arm in Arm]

    def task(self, index: int, arm: Arm) -> Task:
        skill = self.with_skill if arm is Arm.WITH_SKILL else self.baseline
        return replace(task_of(self.cases[index], skill, self.tools), steps=self.steps)


@dataclass(frozen=True)
class PairedRunner:
    """Plans, runs and marks both arms of a pairing, through the cache."""

    pairing: Pairing
    context: RunContext

    def plan(self, names: Sequence[str]) -> tuple[list[PlanStep], int]:
        """The steps, with one name for each arm's, and how many results are in the cache."""
        keys = self._keys()
        known = self._saved(_TASK_RESULTS, keys.values())
        steps, answers = [], {}
        for arm, name in zip(Arm, names, strict=True):
            tasks = [self.pairing.task(*slot[:2]) for slot in keys if slot[1] is arm and keys[slot] not in known]
            steps.append(
                replace(
                    step(name, self.context.backend, tasks),
                    calls=(calls := sum(len(task.turns) for task in tasks)),
                    typical_calls=calls,
                )
            )
        for slot, key in keys.items():
            unknown = TaskResult((f"{slot} {_TYPICAL_REPLY}",) * len(turns_of(self.pairing.cases[slot[0]])))
            answers[slot] = known.get(key, unknown)
        judging_step, judged = self.plan_judging(answers)
        return [*steps, judging_step], len(known) + judged

    def plan_judging(self, answers: Answers) -> tuple[PlanStep, int]:
        keys, questions = self._questions(answers)
        known = self._saved(_JUDGE_MARKS, keys.values())
        unpaid = [asked for key, (_, asked) in questions.items() if key not in known]
        return step("judging answers", self.context.backend, unpaid), len(known)

    async def answer(self) -> Answers:
        keys = self._keys()
        tasks = {key: self.pairing.task(index, arm) for (index, arm, _), key in keys.items()}

        async def perform(task: Task) -> TaskResult:
            work = await self.context.backend.run_task(task)
            return replace(work, files=tuple(replace(file, path=readable(file.path)) for file in work.files))

        done = await self._get(_TASK_RESULTS, tasks, perform, "Running both arms")
        return {slot: done[key] for slot, key in keys.items()}

    async def mark(self, answers: Answers) -> tuple[CaseResult, ...]:
        """Mark every answer. With no model, judged assertions stay unscored."""
        judge_marks: dict[Slot, JudgeMarks | CallError] = {}
        if self.context.has_model:
            keys, questions = self._questions(answers)
            # Deterministic marks are worth having even if the judge fails throughout.
            has_deterministic = not all(
                assertion.judged for case in self.pairing.cases for assertion in case.assertions
            )
            done = await self._get(
                _JUDGE_MARKS,
                questions,
                lambda each: judging.judge(self.context.backend, *each),
                "Judging",
                keep_going=has_deterministic,
            )
            judge_marks = {slot: done[key] for slot, key in keys.items()}
        results = []
        for index, case in enumerate(self.pairing.cases):
            slots = ([(index, arm, repeat) for repeat in range(self.pairing.runs)] for arm in Arm)
            own, base = (
                tuple(_marked_run(case, answers[slot], judge_marks.get(slot)) for slot in each) for each in slots
            )
            judged = all(assertion.judged for assertion in case.assertions)
            pass_mark = PASS_MARK if isinstance(case, FundScenario) else 1.0
            results.append(CaseResult(case.id, turns_of(case), judged, own, base, pass_mark))
        return tuple(results)

    def _keys(self) -> dict[Slot, str]:
        """Two cases with one prompt get runs of their own, since the interval takes cases to be independent."""
        names: dict[tuple[int, Arm], tuple[str, int]] = {}
        copies: Counter[str] = Counter()
        for index, arm in dict.fromkeys(slot[:2] for slot in self.pairing.slots):
            digest = task_digest(self.pairing.task(index, arm))
            names[index, arm] = digest, copies[digest]
            copies[digest] += 1
        return {slot: task_key(self.context.backend, *names[slot[:2]], slot[2]) for slot in self.pairing.slots}

    def _questions(self, answers: Answers) -> tuple[dict[Slot, str], dict[str, tuple[EvalCase, CompletionRequest]]]:
        """When both arms give the same answer it is judged once, so that the judge's noise cannot part them."""
        keys, questions = {}, {}
        for slot, work in answers.items():
            case = self.pairing.cases[slot[0]]
            if isinstance(work, TaskResult) and any(assertion.judged for assertion in case.assertions):
                asked = judging.judge_request(case, work, self.pairing.baseline or self.pairing.with_skill)
                keys[slot] = completion_key(self.context.backend, asked, slot[2])
                questions[keys[slot]] = case, asked
        return keys, questions

    def _saved(self, store: KeyValueStore[Value], keys: Collection[str]) -> dict[str, Value]:
        return store.get_many(keys) if self.context.cache and keys else {}

    async def _get(
        self,
        store: KeyValueStore[Value],
        wanted: Mapping[str, Input],
        call: Callable[[Input], Awaitable[Value]],
        doing: str,
        *,
        keep_going: bool = False,
    ) -> dict[str, Value | CallError]:
        """Each result is stored as it arrives, and an error never is."""
        done: dict[str, Value | CallError] = dict(self._saved(store, wanted))
        failures = 0

        async def get(key: str) -> None:
            nonlocal failures
            try:
                done[key] = value = await call(wanted[key])
            except CallError as error:
                done[key] = error
                failures += 1
                if failures >= _GIVE_UP_AFTER and not keep_going:
                    raise UserError(f"cannot measure: {failures} calls in a row failed. The last: {error}") from error
            else:
                failures = 0
                if self.context.cache:
                    store.put(key, value)
            self.context.listen(Progress(doing, len(done), len(wanted)))

        if unpaid := [key for key in wanted if key not in done]:
            self.context.listen(Progress(doing, len(done), len(wanted)))
            await for_each(unpaid, get, self.context.backend.concurrency)
        return done


def _marked_run(
    case: EvalCase, work: TaskResult | CallError | None, judge_marks: JudgeMarks | CallError | None
) -> CaseRun:
    if not isinstance(work, TaskResult):
        return CaseRun(error=None if work is None else str(work))
    ruled = iter(judge_marks if isinstance(judge_marks, tuple) else ())
    marks = []
    for assertion in case.assertions:
        if assertion.judged:
            score, reason = next(ruled, (None, "not judged"))
            marks.append(GradedAssertion(assertion.desc, score, reason, True, assertion.required))
        else:
            mark = grade(assertion, work.replies[-1], work.files)
            marks.append(
                GradedAssertion(assertion.desc, float(mark.passed), mark.detail, False, assertion.required, mark.span)
            )
    error = str(judge_marks) if isinstance(judge_marks, CallError) else None
    return CaseRun(work.replies, tuple(file.path for file in work.files), tuple(marks), work.usage, work.seconds, error)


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
    is_funds = isinstance(runner.pairing.cases[0], FundScenario)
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
    findings = audit(skill, RuleSelection(ignore=frozenset(ignore), themes=frozenset({SECURITY}))).findings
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
