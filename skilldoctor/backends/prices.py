"""Prices, and what they make of a request. The table has Anthropic's list prices as of 2026-12-10."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from skilldoctor.backends.base import CompletionRequest, Task, Trial
from skilldoctor.hosts.listing import render
from skilldoctor.util.text import estimate_tokens

BATCH_FACTOR = 0.5
CACHE_WRITE_FACTOR = 1.25
HOUR_CACHE_WRITE_FACTOR = 2.0

_MILLION = 1_000_000
_LONG_INPUT = 100_000
# Current tokenizers give about this many tokens for each one that `estimate_tokens` counts.
TOKENIZER_FACTOR = 1.3
# Guesses for the plan, thinking included. No cap rests on them.
_TYPICAL_OUTPUT = {Trial: 200, CompletionRequest: 1000, Task: 1200}
_MODEL_ID = re.compile(r"(?:[a-z-]+\.)*claude-([a-z]+(?:-\d{1,2}){1,2})(?:[-@]\d{8})?(?:-v\d+(?::\d+)?)?(?:\[1m\])?")

OwnPrices = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    input: float
    output: float
    cache_read_factor: float
    long_input_factor: float = 1.0

    def cost(self, fresh: int, output: int, cache_written: int = 0, cache_read: int = 0, for_an_hour: int = 0) -> float:
        """The cost of one request. `for_an_hour` is the part of `cache_written` that is kept for an hour."""
        weighted = fresh + cache_written * CACHE_WRITE_FACTOR + cache_read * self.cache_read_factor
        weighted += for_an_hour * (HOUR_CACHE_WRITE_FACTOR - CACHE_WRITE_FACTOR)
        return (weighted * self.input + output * self.output) * self._unit(fresh + cache_written + cache_read)

    def bound(self, input_tokens: int, write_factor: float = CACHE_WRITE_FACTOR) -> tuple[float, float]:
        """The most that this input can cost, and the cost of each output token after it."""
        unit = self._unit(input_tokens)
        return input_tokens * write_factor * self.input * unit, self.output * unit

    def typical(self, request: Trial | CompletionRequest | Task, overhead_tokens: int) -> float:
        """The cost of a typical request, uncached. `overhead_tokens` is what a backend adds to each."""
        output = _TYPICAL_OUTPUT[type(request)]
        tokens = overhead_tokens + round(estimate_tokens(_text_of(request)) * TOKENIZER_FACTOR)
        turns = len(request.turns) if isinstance(request, Task) else 1
        return sum(self.cost(tokens + turn * output, output) for turn in range(turns))

    def _unit(self, input_tokens: int) -> float:
        return (self.long_input_factor if input_tokens > _LONG_INPUT else 1) / _MILLION


PRICES = {
    "fable-5-2": Price(8, 40, 0.025),
    **dict.fromkeys(["fable-5-1", "fable-5"], Price(10, 50, 0.1)),
    **dict.fromkeys(["opus-5", "opus-4-8", "opus-4-7", "opus-4-6"], Price(5, 25, 0.1)),
    "opus-5-6": Price(4, 20, 0.05),
    "opus-5-5": Price(4, 20, 0.05),
    "sonnet-5-6": Price(2, 10, 0.05),
    "sonnet-5-5": Price(2, 10, 0.05),
    "haiku-5-5": Price(0.10, 0.50, 0.1, long_input_factor=5),
    "sonnet-5": Price(2, 10, 0.1),
    "sonnet-4-6": Price(3, 15, 0.1),
    "haiku-4-5": Price(1, 5, 0.1),
}

# What a model of unknown price counts as toward the cap.
DEAREST = Price(
    max(price.input for price in PRICES.values()),
    max(price.output for price in PRICES.values()),
    max(price.cache_read_factor for price in PRICES.values()),
)


def family(model: str) -> str:
    """The model's family, such as `sonnet-5-6`, in any dated or cloud spelling. Empty if it is not Claude."""
    match = _MODEL_ID.fullmatch(model.lower())
    return match[1] if match else ""


def price_of(model: str, own: OwnPrices | None = None) -> Price | None:
    """A model's price. The user's `own` comes first, and gives the prompt cache no discount."""
    if own and model in own:
        return Price(*own[model], cache_read_factor=1)
    return PRICES.get(family(model))


def overhead_tokens(request: Trial | CompletionRequest | Task) -> int:
    """What our own tools and system prompt add to a request."""
    if isinstance(request, CompletionRequest):
        return 0
    return 1600 if isinstance(request, Trial) and request.tools == "session" else 600


def _text_of(request: Trial | CompletionRequest | Task) -> str:
    if isinstance(request, Trial):
        return request.prompt + render(request.listing + request.built_ins)
    if isinstance(request, CompletionRequest):
        return request.system + request.prompt
    return "".join([request.system, request.skill.main.body if request.skill else "", *request.turns])
