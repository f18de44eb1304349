"""The types of what the Python API returns. They name the keys that will stay; a document may hold more."""

from typing import Literal, TypedDict


class _Document(TypedDict):
    schema: int


class _Bill(TypedDict):
    backend: str
    model: str | None
    calls: int
    cost_usd: float | None


class _Finding(TypedDict):
    rule: str
    severity: Literal["error", "warning", "note"]
    file: str
    line: int | None
    message: str
    help: str
    hosts: list[str]
    fixable: bool


class _Pillar(TypedDict):
    id: str
    score: float | None
    max: float


class _Overall(TypedDict):
    score: int
    grade: str
    evidence: list[Literal["files", "estimate", "measured", "bench", "review"]]
    summary: str


class _Skill(TypedDict):
    path: str
    name: str
    rubric: str
    score: int
    grade: str
    gate: Literal["pass", "fail"]
    overall: _Overall
    pillars: list[_Pillar]
    findings: list[_Finding]


class CheckResult(_Document):
    """What `check` returns."""

    skills: list[_Skill]
    findings: list[_Finding]


class _Cause(TypedDict):
    stage: str
    message: str
    cure: str


class _Estimate(TypedDict):
    prompt: str
    probability: float
    winner: str | None


class WhyResult(_Document):
    """What `why` returns."""

    host: str
    listed: bool
    shown: str | None
    causes: list[_Cause]
    prompts: list[_Estimate]


class _Tally(TypedDict):
    prompt: str
    should_trigger: bool
    probability: float | None
    fired: int
    runs: int
    errors: int


class _Rate(TypedDict):
    rate: float | None
    low: float
    high: float


class EvalResult(_Document, _Bill):
    """What `evaluate` returns."""

    estimated: bool
    prompts: list[_Tally]
    recall: _Rate
    false_fire: _Rate


class _Text(TypedDict):
    description: str


class _HeldOut(TypedDict):
    prompt: str
    should_trigger: bool
    before: float | None
    after: float | None


class _Candidate(TypedDict):
    description: str
    kept: bool
    reason: str


class FixResult(_Document, _Bill):
    """What `fix` returns."""

    verdict: Literal["repaired", "confirmed", "unproven", "no_gain", "healthy", "not_wording"]
    summary: str
    estimated: bool
    staged: str | None
    before: _Text
    after: _Text | None
    held_out: list[_HeldOut]
    draft: bool
    candidates: list[_Candidate]


class ChangeResult(_Document):
    """What `accept` and `undo` return."""

    path: str
    backup: str
    description: str


class RejectResult(_Document):
    """What `reject` returns."""

    rejected: bool
    backup: str | None
