"""The fitted numbers of the local estimate, and the file that holds them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from skilldoctor.util.errors import UserError

FORMAT = 2
MODEL_FILE = Path(__file__).with_name("model.json")


class EstimatorModel(msgspec.Struct, frozen=True, eq=False):
    """The fitted numbers. A pair has one for a skill on its own and one among rivals, and crowding blends them."""

    format: int
    credit: str
    sure_from: tuple[float, float]
    weights: dict[str, tuple[float, float]]
    habits: dict[str, float]
    rarity: dict[str, float]

    def log_odds(self, features: Mapping[str, float], habits: Mapping[str, float], crowding: float) -> float:
        total = sum(self.habits.get(word, 0.0) * value for word, value in habits.items())
        return total + sum(value * _blend(self.weights[name], crowding) for name, value in features.items())

    def sure(self, crowding: float) -> float:
        """How likely an answer must be for the estimator to give it."""
        return _blend(self.sure_from, crowding)


def _blend(pair: tuple[float, float], crowding: float) -> float:
    return pair[0] + crowding * (pair[1] - pair[0])


def read_model(path: Path) -> EstimatorModel:
    try:
        model = msgspec.json.decode(path.read_bytes(), type=EstimatorModel)
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"the local estimate's model cannot be read ({error}). Reinstall skilldoctor.", path) from error
    if model.format != FORMAT:
        raise UserError(f"the model has format {model.format}, not {FORMAT}. Reinstall skilldoctor.", path)
    return model


@cache
def shipped_model() -> EstimatorModel:
    return read_model(MODEL_FILE)
