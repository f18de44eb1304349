"""What all the work of one command shares: a backend with its budget, and the options of its runs."""

from dataclasses import dataclass, field

from skilldoctor.backends.base import Backend
from skilldoctor.backends.choice import open_backend
from skilldoctor.backends.local import LocalBackend
from skilldoctor.backends.plan import RunCost
from skilldoctor.config import Settings
from skilldoctor.util.progress import Progress

DEFAULT_RUNS = 3


@dataclass
class RunContext:
    """The backend and the options of one command or job."""

    backend: Backend = field(default_factory=LocalBackend)
    runs: int | None = None
    """Of each prompt or case. None leaves it to the spec."""
    steps: int = 1
    cache: bool = True
    model_asked: str | None = None
    """It decides the listing's budget, even for the local estimate."""
    control_passed: bool = False
    """A skill has loaded when it was asked for by name, which needs showing only once."""

    @property
    def has_model(self) -> bool:
        return self.backend.capabilities.calls_model

    @property
    def model(self) -> str | None:
        return self.backend.model or None

    def runs_for(self, runs_in_spec: int | None) -> int:
        return self.runs or runs_in_spec or DEFAULT_RUNS

    def listen(self, progress: Progress) -> None:
        self.backend.listen(progress)

    def cost(self) -> RunCost:
        """What has been spent so far."""
        budget = self.backend.budget
        return RunCost(self.backend.name, self.model, budget.calls, budget.usage, budget.charged)


def open_context(settings: Settings, *, steps: int = 1, cache: bool = True, batch: bool = False) -> RunContext:
    return RunContext(open_backend(settings, batch=batch), settings.runs, steps, cache, settings.model)
