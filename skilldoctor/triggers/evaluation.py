"""The trigger eval: does each skill fire for the prompts that it should, and only those?"""

from collections.abc import Sequence
from dataclasses import dataclass

from skilldoctor.backends.context import Meter
from skilldoctor.backends.plan import Bill, Plan, plan, step
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.triggers import saved_runs
from skilldoctor.triggers.results import Measurement, estimate, tally
from skilldoctor.triggers.runner import Request, TooManyErrors, TrialRunner
from skilldoctor.triggers.target import Rivals, Subject
from skilldoctor.util.errors import UserError

_NEVER_LISTED = {
    "file-name": "Claude Code reads only a file named exactly SKILL.md",
    "disable-model-invocation": "`disable-model-invocation` keeps it from the model",
    "paths": "`paths` keeps it out of the listing until the model has read a matching file",
}


@dataclass(frozen=True)
class Evaluation:
    """The result of a trigger eval of one skill."""

    subject: Subject
    target: Entry
    """What the model was shown."""
    rivals: Rivals
    measurement: Measurement
    bill: Bill
    """For the whole run, which may have covered other skills too."""
    steps: int = 1

    @property
    def unmeasured(self) -> int:
        """How many of the spec's prompts have no result here."""
        return len(self.subject.spec.prompts) - len(self.measurement.tallies)

    def is_stale(self, now: Subject) -> bool:
        """Something that the result rests on has changed. The body is not one of those things."""
        return (
            obstacle(now) is not None
            or (target_of(now), now.spec.prompts) != (self.target, self.subject.spec.prompts)
            or now.rivals(self.bill.model).entries != self.rivals.entries
        )


def obstacle(subject: Subject) -> str | None:
    """Why this skill cannot be evaluated."""
    if hidden_by := claude_code.view(subject.skill).hidden_by:
        return f"the model never sees this skill, so there is nothing to measure: {_NEVER_LISTED[hidden_by]}"
    if not subject.spec.prompts:
        if subject.spec.path:
            return f"{subject.spec.path.name} has no trigger prompts. Add some, or let `skilldoctor prompts` draft them"
        return (
            "it has no eval spec. `skilldoctor prompts` starts one from a request of yours (--add) or from a draft "
            "(--save), and --spec names one that is kept elsewhere"
        )
    return None


def target_of(subject: Subject) -> Entry:
    """A spec may try another name or description than the file's."""
    entry = subject.entry or Entry(subject.skill.name, "")
    return Entry(subject.spec.name or entry.name, subject.spec.description or entry.description)


def estimate_triggers(subject: Subject) -> Evaluation:
    """By the local judge, at once."""
    request = _request(subject, Meter())
    measurement = estimate(request.prompts, request.target, request.rivals.everyone)
    return Evaluation(subject, request.target, request.rivals, measurement, Bill())


def saved_evaluation(subject: Subject) -> Evaluation | None:
    """All that a model has shown about this very text among these rivals. Prompts with no run are left out."""
    setup = saved_runs.last_setup(subject.skill)
    if setup is None or obstacle(subject):
        return None
    target, rivals, prompts = target_of(subject), subject.rivals(setup.model), subject.spec.prompts
    results = saved_runs.load(setup, [rivals.trial(prompt.text, target, setup.steps) for prompt in prompts])
    tallies = tuple(tally(prompt, target.name, runs) for prompt, runs in zip(prompts, results, strict=True) if runs)
    if not tallies:
        return None
    bill = Bill(setup.backend, setup.model)
    return Evaluation(subject, target, rivals, Measurement(tallies, estimated=False), bill, setup.steps)


def plan_evaluation(subjects: Sequence[Subject], meter: Meter) -> Plan:
    requests = [_request(subject, meter) for subject in subjects]
    if not meter.has_model:
        return Plan()
    runner = TrialRunner(meter)
    trials, cached = runner.unpaid(requests)
    steps = [runner.control_step(requests[0]), step("trials", meter.backend, trials)] if trials else []
    return plan(meter.backend, steps, cached)


async def evaluate(subjects: Sequence[Subject], meter: Meter) -> list[Evaluation | TooManyErrors]:
    """All the skills' trials go out together, which lets a backend send them as one batch."""
    requests = [_request(subject, meter) for subject in subjects]
    runner = TrialRunner(meter)
    for subject in subjects:
        runner.note_setup(subject)
    results = await runner.measure_each(requests, "Measuring")
    return [
        Evaluation(subject, request.target, request.rivals, result, meter.bill(), meter.steps)
        if isinstance(result, Measurement)
        else result
        for subject, request, result in zip(subjects, requests, results, strict=True)
    ]


def _request(subject: Subject, meter: Meter) -> Request:
    if cause := obstacle(subject):
        raise UserError(cause, subject.skill.path)
    runs = meter.runs_for(subject.spec.runs)
    return Request(target_of(subject), subject.rivals(meter.model), subject.spec.prompts, range(runs))
