"""Which failures end a run, which are worth another try, and how long to wait for it."""

import asyncio
import contextlib
import email.utils
import itertools
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from skilldoctor.backends.base import CallError, RequestError
from skilldoctor.backends.throttle import Throttle
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import printable, shorten

Result = TypeVar("Result")

MAX_ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
# No retry starts later than this after the first failure, whatever Retry-After asks for.
RETRY_DEADLINE_SECONDS = 90.0

_NO_CREDIT = ("credit balance", "usage limit")
_ADVICE = {
    401: "Check the credentials",
    402: "Check the account's credit and limits",
    403: "Check that the account may use this model",
    404: "Check --model and the server's address",
}


def from_status(status: int, message: str, retry_after: float | None = None) -> RequestError:
    """The error for an HTTP status."""
    cause = f"the server answered {status}: {quote_message(message)}"
    if status in (400, 429) and any(words in message.lower() for words in _NO_CREDIT):
        status = 402
    transient = status in (408, 409, 429) or status >= 500
    # A gateway that gave up waiting does not know what became of the request.
    return RequestError(cause, status=status, transient=transient, retry_after=retry_after, may_have_run=status == 504)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        return max(0.0, email.utils.parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def raise_if_general(error: RequestError) -> None:
    """Stop the run at a fault that every call would meet."""
    if error.status in _ADVICE:
        raise UserError(f"{error}. {_ADVICE[error.status]}") from error


def quote_message(message: str) -> str:
    """Another program's words, fit for one line of ours."""
    return shorten(printable(message), 300).rstrip(".")


async def with_retries(attempt: Callable[[], Awaitable[Result]], throttle: Throttle | None = None) -> Result:
    """Run a request until it succeeds or fails for good. With a throttle, a rate limit uses up no attempt."""
    deadline = None
    numbers = itertools.count(1)
    while True:
        try:
            async with throttle.turn() if throttle else contextlib.nullcontext():
                return await attempt()
        except RequestError as error:
            raise_if_general(error)
            if throttle and error.status == 429 and error.transient:
                continue
            number = next(numbers)
            if not error.transient or number >= MAX_ATTEMPTS:
                raise
            deadline = deadline or time.monotonic() + RETRY_DEADLINE_SECONDS
            wait = error.retry_after
            if wait is None:
                wait = FIRST_WAIT_SECONDS * 2 ** (number - 1) * random.uniform(0.75, 1)
            if time.monotonic() + wait > deadline:
                raise CallError(f"{error}. A wait of {wait:,.0f} s would pass the deadline for retries") from error
        await asyncio.sleep(wait)
