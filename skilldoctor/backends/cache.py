"""Results that were paid for once, so that an interrupted run resumes and an unchanged one is free."""

import hashlib
from collections.abc import Iterable
from typing import Any, cast

from skilldoctor.backends.base import Backend, TrialResult
from skilldoctor.store.shelf import Shelf

# Release 0.1 kept only the names of the loaded skills.
TRIALS: Shelf[TrialResult | tuple[str, ...]] = Shelf(
    "trials/1", cast(Any, TrialResult | tuple[str, ...]), limit=100_000
)


def cached_trials(keys: Iterable[str]) -> dict[str, TrialResult]:
    found = TRIALS.get_many(keys)
    return {key: TrialResult(each) if isinstance(each, tuple) else each for key, each in found.items()}


def cache_key(backend: Backend, request: object, repeat: int | str) -> str:
    """`request` is plain data whose repr says all that the model is given. Each repeat has a result of its own."""
    return hashlib.sha256(ascii((backend.name, backend.identity, request, repeat)).encode()).hexdigest()
