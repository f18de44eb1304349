"""What each arm made of one case."""

from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean

from skilldoctor.backends.budget import Usage
from skilldoctor.skill.spans import Span


class Arm(StrEnum):
    """One side of a paired run."""

    WITH_SKILL = "with_skill"
    BASELINE = "baseline"

    @property
    def label(self) -> str:
        return "With the skill" if self is Arm.WITH_SKILL else "Without it"


@dataclass(frozen=True)
class Marked:
    """The result of one assertion on one answer."""

    desc: str
    score: float | None
    """1 or 0, or a quarter step for a scenario's dimension. None is unscored."""
    detail: str = ""
    judged: bool = False
    required: bool = False
    span: Span | None = None
    """Where in the last reply."""


@dataclass(frozen=True)
class Run:
    """One arm's answer to a case on one repeat, with its marks."""

    replies: tuple[str, ...] = ()
    """Empty when the call failed or the answer is missing. Then there are no marks either."""
    files: tuple[str, ...] = ()
    marks: tuple[Marked, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float | None = None
    error: str | None = None
    """Why there is no answer, or why the judge gave no marks."""

    @property
    def missing(self) -> bool:
        return not self.replies and self.error is None

    @property
    def has_output(self) -> bool:
        return bool(self.files) or any(reply.strip() for reply in self.replies)

    def share(self, judged: bool) -> float | None:
        """The mean score of the judged assertions or of the deterministic ones, or None when there is none."""
        scores = [mark.score for mark in self.marks if mark.judged == judged and mark.score is not None]
        required = [mark.score for mark in self.marks if mark.required]
        if not scores or (self.error and None in required):
            return None
        return 0.0 if 0 in required else fmean(scores)


@dataclass(frozen=True)
class CaseResult:
    """Every run of one case, in both arms."""

    id: str
    turns: tuple[str, ...]
    judged: bool
    """It has no deterministic assertion, so its own rates are those of the judged ones."""
    with_skill: tuple[Run, ...]
    baseline: tuple[Run, ...]
    pass_mark: float = 1.0
    """The share at which a run passes."""

    def runs(self, arm: Arm) -> tuple[Run, ...]:
        return self.with_skill if arm is Arm.WITH_SKILL else self.baseline

    def shares(self, arm: Arm, judged: bool | None = None) -> list[float]:
        shares = (run.share(self.judged if judged is None else judged) for run in self.runs(arm))
        return [share for share in shares if share is not None]

    def rate(self, arm: Arm, judged: bool | None = None) -> float | None:
        return fmean(shares) if (shares := self.shares(arm, judged)) else None

    def passes(self, arm: Arm) -> bool | None:
        """Whether the arm passes on most of its runs."""
        shares = self.shares(arm)
        return 2 * sum(share >= self.pass_mark for share in shares) > len(shares) if shares else None

    @property
    def flip(self) -> str | None:
        """`gained` if it passes only with the skill, `lost` if only without."""
        flips: dict[tuple[bool | None, ...], str] = {(True, False): "gained", (False, True): "lost"}
        return flips.get(tuple(map(self.passes, Arm)))

    @property
    def assertions(self) -> tuple[Marked, ...]:
        """The assertions as one run has them marked. Every run that has marks has them in this order."""
        return next((run.marks for run in (*self.with_skill, *self.baseline) if run.marks), ())

    def scores(self, arm: Arm, index: int) -> list[float]:
        return [score for run in self.runs(arm) if run.marks and (score := run.marks[index].score) is not None]

    @property
    def always_passed(self) -> list[str]:
        """Assertions that every run of both arms passed. They cannot tell the arms apart."""
        return [
            mark.desc
            for index, mark in enumerate(self.assertions)
            if all(set(self.scores(arm, index)) == {1} for arm in Arm)
        ]

    def typical(self, arm: Arm) -> int:
        """The run to show: the one closest to the arm's rate."""
        rate, runs = self.rate(arm) or 0.0, self.runs(arm)
        distances = [abs(share - rate) if (share := run.share(self.judged)) is not None else 2 for run in runs]
        return min(range(len(runs)), key=lambda index: (distances[index], not runs[index].replies))
