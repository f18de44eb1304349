"""The backend of a run that has no model."""

from skilldoctor.backends.base import (
    Backend,
    Capabilities,
    Completion,
    CompletionRequest,
    Task,
    TaskResult,
    Trial,
    TrialResult,
)
from skilldoctor.backends.budget import Budget
from skilldoctor.config import LOCAL
from skilldoctor.util.errors import UserError

_NO_MODEL = "this needs a model, and the local backend has none. Choose another --backend"


class LocalBackend(Backend):
    """A backend that calls nothing and costs nothing. With it, trials give way to the local estimate."""

    name, model, concurrency = LOCAL, "", 1
    capabilities = Capabilities(calls_model=False)

    def __init__(self) -> None:
        super().__init__(Budget(max_cost=0.0))

    @property
    def identity(self) -> str:
        return self.name

    def expected_cost(self, request: Trial | CompletionRequest | Task) -> float:
        return 0.0

    async def trial(self, trial: Trial) -> TrialResult:
        raise UserError(_NO_MODEL)

    async def complete(self, request: CompletionRequest) -> Completion:
        raise UserError(_NO_MODEL)

    async def run_task(self, task: Task) -> TaskResult:
        raise UserError(_NO_MODEL)
