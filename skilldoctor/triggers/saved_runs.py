"""The runs that a model has made of each prompt, kept for as long as the text, the rivals and the model stay the same.

The cache of trials saves paying twice, but only a backend can compute its keys. These can be read without one.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from skilldoctor.backends.base import Backend, Trial, TrialOutcome, TrialResult
from skilldoctor.config import TrialTools
from skilldoctor.hosts.listing import render
from skilldoctor.skill.snapshot import Skill
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.store.keys import place_key

MOST_RUNS = 100


@dataclass(frozen=True)
class TrialSetup:
    """How a skill was last measured."""

    backend: str
    model: str
    steps: int
    left_out: tuple[str, ...]
    """The neighbours for which the listing had no room."""
    tools: TrialTools = "skill"


@dataclass(frozen=True)
class _Runs:
    identity: str
    """The backend's. Runs on another endpoint, or under another host prompt, are not pooled with these."""
    results: dict[str, TrialResult]
    """By the start of each run's cache key, so that a run that comes from the cache counts once."""


_SETUPS = KeyValueStore("trial-setups/1", TrialSetup, limit=4000)
_RUNS = KeyValueStore("prompt-runs/1", _Runs, limit=50_000)
# Release 0.1 kept only the names of the loaded skills.
TRIALS: KeyValueStore[TrialResult | tuple[str, ...]] = KeyValueStore(
    "trials/1", cast(Any, TrialResult | tuple[str, ...]), limit=100_000, is_cache=True
)


def save_setup(skill: Skill, setup: TrialSetup) -> None:
    with optional_state():
        _SETUPS.put(place_key(skill.path), setup)


def last_setup(skill: Skill) -> TrialSetup | None:
    with optional_state():  # An estimate does not need the state folder.
        return _SETUPS.get(place_key(skill.path))
    return None


def save(backend: Backend, trials: Mapping[str, Trial], outcomes: Mapping[str, TrialOutcome]) -> None:
    """Add these outcomes to what is known of their prompts. Both mappings go by cache key."""
    new: dict[str, dict[str, TrialResult]] = {}
    for key, outcome in outcomes.items():
        if isinstance(outcome, TrialResult):
            new.setdefault(_key(backend.name, backend.model, trials[key]), {})[key[:12]] = outcome
    if not new:
        return
    with optional_state():  # The result was paid for, and is worth showing even if it cannot be kept.
        for key, known in _RUNS.get_many(new).items():
            if known.identity == backend.identity:
                new[key] = dict(list((known.results | new[key]).items())[-MOST_RUNS:])
        _RUNS.put_many({key: _Runs(backend.identity, results) for key, results in new.items()})


def load(setup: TrialSetup, trials: Sequence[Trial]) -> list[list[TrialResult]]:
    """The saved runs of each trial, which may be none."""
    keys = [_key(setup.backend, setup.model, trial) for trial in trials]
    known = _RUNS.get_many(keys)
    return [list(known[key].results.values()) if key in known else [] for key in keys]


def _key(backend: str, model: str, trial: Trial) -> str:
    parts = [backend, model, trial.prompt, trial.skill_name, render(trial.listing), trial.steps]
    if trial.tools != Trial.tools:
        parts += [trial.tools, trial.files]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def cached_trials(keys: Iterable[str]) -> dict[str, TrialResult]:
    found = TRIALS.get_many(keys)
    return {key: TrialResult(each) if isinstance(each, tuple) else each for key, each in found.items()}
