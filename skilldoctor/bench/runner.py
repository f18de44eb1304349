"""A paired run from end to end: getting both arms' answers and the judge's marks, each paid for once."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from skilldoctor.backends.base import MAX_FAILURES_IN_A_ROW, CallError, CompletionRequest, Task, TaskResult, for_each
from skilldoctor.backends.context import RunContext
from skilldoctor.backends.keys import completion_key, task_digest, task_key
from skilldoctor.backends.plan import PlanStep, step
from skilldoctor.bench import judging
from skilldoctor.bench.cases import Arm, CaseResult, Marked, Run
from skilldoctor.bench.funds.depth import PASS_MARK
from skilldoctor.bench.funds.scenarios import Scenario
from skilldoctor.bench.judging import JudgeMarks
from skilldoctor.bench.tasks import task_of, turns_of
from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.spans import readable
from skilldoctor.specs import Case
from skilldoctor.specs.graders import grade
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.progress import Progress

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

    cases: Sequence[Case]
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
            steps.append(replace(step(name, self.context.backend, tasks), calls=sum(len(task.turns) for task in tasks)))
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
            pass_mark = PASS_MARK if isinstance(case, Scenario) else 1.0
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

    def _questions(self, answers: Answers) -> tuple[dict[Slot, str], dict[str, tuple[Case, CompletionRequest]]]:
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


def _marked_run(case: Case, work: TaskResult | CallError | None, judge_marks: JudgeMarks | CallError | None) -> Run:
    if not isinstance(work, TaskResult):
        return Run(error=None if work is None else str(work))
    ruled = iter(judge_marks if isinstance(judge_marks, tuple) else ())
    marks = []
    for assertion in case.assertions:
        if assertion.judged:
            score, reason = next(ruled, (None, "not judged"))
            marks.append(Marked(assertion.desc, score, reason, True, assertion.required))
        else:
            mark = grade(assertion, work.replies[-1], work.files)
            marks.append(Marked(assertion.desc, float(mark.passed), mark.detail, False, assertion.required, mark.span))
    error = str(judge_marks) if isinstance(judge_marks, CallError) else None
    return Run(work.replies, tuple(file.path for file in work.files), tuple(marks), work.usage, work.seconds, error)
