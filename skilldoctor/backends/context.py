"""What all the work of one command shares: a backend with its budget, and the options of its runs."""

from dataclasses import dataclass, field, replace

from skilldoctor.backends.base import Backend
from skilldoctor.backends.choice import open_backend, with_model
from skilldoctor.backends.local import LocalBackend
from skilldoctor.backends.plan import RunCost
from skilldoctor.config import Settings, TrialTools
from skilldoctor.util.progress import Progress

DEFAULT_RUNS = 3
DEFAULT_STEPS = {"session": 4, "skill": 1}


@dataclass
class RunContext:
    """The backend and the options of one command or job."""

    backend: Backend = field(default_factory=LocalBackend)
    runs: int | None = None
    """Of each prompt or case. None leaves it to the spec."""
    steps: int = 1
    """The most requests in one trial."""
    cache: bool = True
    model_asked: str | None = None
    """It decides the listing's budget, even for the local estimate."""
    tools: TrialTools = "skill"
    other_writer: Backend | None = None
    control_passed: bool = False
    """A skill has loaded when it was asked for by name, which needs showing only once."""

    @property
    def has_model(self) -> bool:
        return self.backend.capabilities.calls_model

    @property
    def model(self) -> str | None:
        return self.backend.model or None

    @property
    def writer(self) -> Backend:
        """The backend that drafts prompts and writes descriptions."""
        return self.other_writer or self.backend

    def runs_for(self, runs_in_spec: int | None) -> int:
        return self.runs or runs_in_spec or DEFAULT_RUNS

    def listen(self, progress: Progress) -> None:
        self.backend.listen(progress)

    def cost(self) -> RunCost:
        """What has been spent so far."""
        budget = self.backend.budget
        return RunCost(self.backend.name, self.model, budget.calls, budget.usage, budget.charged)


def open_context(
    settings: Settings, *, steps: int | None = None, cache: bool = True, batch: bool = False
) -> RunContext:
    backend, writer = open_backend(settings, batch=batch), None
    if settings.writer_model and backend.capabilities.calls_model:
        writer = open_backend(with_model(settings, backend.name, settings.writer_model), budget=backend.budget)
    steps = steps or DEFAULT_STEPS[settings.tools]
    return RunContext(backend, settings.runs, steps, cache, settings.model, settings.tools, writer)


def on_model(context: RunContext, settings: Settings, named: str) -> RunContext:
    """The same run on another model, under the same budget."""
    own = context.backend
    backend = open_backend(with_model(settings, own.name, named), batch=own.use_batches, budget=own.budget)
    return replace(context, backend=backend, other_writer=None, control_passed=False)
