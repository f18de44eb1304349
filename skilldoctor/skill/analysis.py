"""What rules work out about a skill or a file is kept with that snapshot, and goes when it goes."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

Snapshot = TypeVar("Snapshot", bound="Analysable")
Result = TypeVar("Result")


class Analysable:
    """An immutable snapshot that keeps its own analysis."""

    @cached_property
    def analysis(self) -> dict[Callable[..., Any], Any]:
        """The result of each `@analysis` function that has been called on it."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """A snapshot goes to another process without its analysis."""
        return {name: value for name, value in self.__dict__.items() if name != "analysis"}


def analysis(compute: Callable[[Snapshot], Result]) -> Callable[[Snapshot], Result]:
    """Decorate a pure function of a skill or a file, so that it runs once for each snapshot."""

    @wraps(compute)
    def once(snapshot: Snapshot) -> Result:
        if once not in snapshot.analysis:
            snapshot.analysis[once] = compute(snapshot)
        return cast(Result, snapshot.analysis[once])

    return once
