"""What is stored of paired runs: the last results, and the spec that each round came from."""

import os
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.bench import rounds
from skilldoctor.bench.funds import TIERS
from skilldoctor.bench.result import BenchResult
from skilldoctor.checks.depth import FundDepth
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.loading import is_spec_file
from skilldoctor.specs.model import Spec
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore


@dataclass(frozen=True)
class _Origin:
    """Which spec a round came from. It is kept here because a round must not lead to its answer key."""

    spec: bytes


_RESULTS = KeyValueStore("bench-results/1", BenchResult, limit=200)
_DEPTHS = KeyValueStore("fund-depth/1", FundDepth, limit=4000)
_ORIGINS = KeyValueStore("bench-rounds/1", _Origin, limit=4000)


def spec_of_round(folder: Path, path: Path) -> str | None:
    """The spec that a round was prepared from, if that was on this machine and `path` is not a spec itself."""
    origin = _ORIGINS.get(rounds.open_round(folder).id)
    spec = os.fsdecode(origin.spec) if origin and not is_spec_file(path) else None
    return spec if spec and (spec in TIERS or os.path.exists(spec)) else None


def last_bench(skill: Skill) -> BenchResult | None:
    """The last paired run of exactly these files."""
    return _RESULTS.get(skill.hash)


def measured_depth(skill: Skill) -> FundDepth | None:
    """The last result of the fund scenarios on exactly these files."""
    return _DEPTHS.get(skill.hash)


def save_result(result: BenchResult) -> BenchResult:
    with optional_state():  # The result was paid for, and is worth showing even if it cannot be kept.
        _RESULTS.put(result.hash, result)
        if result.funds:
            _DEPTHS.put(result.hash, result.funds)
    return result


def save_round_spec(made: rounds.Round, skill: Skill, spec: Spec) -> None:
    """Record a round's spec. One inside the skill is found again without help, and may be several files."""
    path = spec.path if spec.cases else None
    if path and not path.absolute().is_relative_to(skill.folder / "evals"):
        _ORIGINS.put(made.id, _Origin(os.fsencode(path.name if path.name in TIERS else path.absolute())))
