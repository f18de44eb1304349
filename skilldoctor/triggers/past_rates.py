"""The rates of each trigger eval of a skill, which its history shows beside its versions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.store.database import optional_state
from skilldoctor.store.journal import Journal
from skilldoctor.store.keys import place_key


@dataclass(frozen=True)
class PastRates:
    """What one eval found. The model is None for an estimate."""

    at: float
    model: str | None
    prompts: int
    recall: float | None
    false_fire: float | None


_RATES = Journal("trigger-rates/1", PastRates, limit=200)


def record_rates(rates: Mapping[Path, PastRates]) -> None:
    with optional_state():
        _RATES.append(
            {place_key(path): each for path, each in rates.items()}, lambda old, new: replace(old, at=new.at) == new
        )


def past_rates(skill: Path) -> list[PastRates]:
    return _RATES.read(place_key(skill))
