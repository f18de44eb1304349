"""The fitted numbers of the local judge, and the file that holds them."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from skilldoctor.errors import UserError

FORMAT = 1
MODEL_FILE = Path(__file__).with_name("model.json")


class Model(msgspec.Struct, frozen=True, eq=False):
    format: int
    credit: str
    rarity: dict[str, float]
    weights: dict[str, float]
    quiet_below: float
    fires_above: float

    def probability(self, features: Mapping[str, float]) -> float:
        odds = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + math.tanh(odds / 2) / 2


def read_model(path: Path) -> Model:
    try:
        model = msgspec.json.decode(path.read_bytes(), type=Model)
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"{path}: the local judge's model cannot be read ({error}). Reinstall skilldoctor.") from error
    if model.format != FORMAT:
        raise UserError(f"{path}: the model has format {model.format}, not {FORMAT}. Reinstall skilldoctor.")
    return model


@cache
def shipped_model() -> Model:
    return read_model(MODEL_FILE)
