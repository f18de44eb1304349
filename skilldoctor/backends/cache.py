"""Results that were paid for once, so that an interrupted run resumes and an unchanged one is free."""

from collections.abc import Iterable
from typing import Any, cast

from skilldoctor.backends.base import TrialResult
from skilldoctor.store.shelf import Shelf

# Release 0.1 kept only the names of the loaded skills.
TRIALS: Shelf[TrialResult | tuple[str, ...]] = Shelf(
    "trials/1", cast(Any, TrialResult | tuple[str, ...]), limit=100_000, is_cache=True
)


def cached_trials(keys: Iterable[str]) -> dict[str, TrialResult]:
    found = TRIALS.get_many(keys)
    return {key: TrialResult(each) if isinstance(each, tuple) else each for key, each in found.items()}
