"""Message Batches: half the price, within a day. A batch is remembered until its results have been handed over."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import msgspec

from skilldoctor.backends.anthropic.api import Api, Body
from skilldoctor.backends.anthropic.reply import Message, parse_message
from skilldoctor.backends.base import CallError, RequestError
from skilldoctor.backends.budget import FREE, Receipt, Usage
from skilldoctor.backends.prices import BATCH_FACTOR
from skilldoctor.backends.retry import from_status, quote_message, raise_if_general, with_retries
from skilldoctor.store.key_value import KeyValueStore
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import plural

Parsed = TypeVar("Parsed")
Results = dict[str, Message | CallError]

FIRST_POLL_SECONDS = 0.5
MAX_POLL_SECONDS = 30.0
MAX_REQUESTS = 100_000
MAX_BYTES = 200_000_000  # The API takes 256 MB, wrapping included.

_STATUS_OF_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class _Pending(msgspec.Struct):
    identity: str
    keys: list[str]
    """Those whose results nobody has taken yet."""


class _Status(msgspec.Struct):
    id: str
    processing_status: str


class _Fault(msgspec.Struct):
    type: str = ""
    message: str = ""
    error: "_Fault | None" = None


class _Result(msgspec.Struct):
    type: str
    message: msgspec.Raw = msgspec.Raw(b"null")
    error: _Fault | None = None


class _Line(msgspec.Struct):
    custom_id: str
    result: _Result


class _Gone(UserError):
    """The server no longer has the batch."""


_PENDING = KeyValueStore("batches/1", _Pending, limit=1000)


class Batches:
    """Runs requests as batches, and picks up those that an earlier run left."""

    def __init__(self, api: Api, identity: str, progress: Callable[[str], None]) -> None:
        self._api = api
        self._identity = identity
        self._progress = progress

    async def run(self, bodies: Mapping[str, Body], take: Callable[[Results], Awaitable[None]]) -> None:
        """Pick up what an earlier run paid for, then send the rest, as much at a time as the caps allow."""
        left = dict(bodies)

        async def hand_over(batch_id: str, keys: list[str], results: Results) -> None:
            wanted = [key for key in keys if left.pop(key, None)]
            await take({key: results[key] for key in wanted})
            if unclaimed := sorted(set(keys) - set(wanted)):
                _PENDING.put(batch_id, _Pending(self._identity, unclaimed))
            else:
                _PENDING.remove(batch_id)

        for batch_id, pending in _PENDING.everything().items():
            if pending.identity == self._identity and not left.keys().isdisjoint(pending.keys):
                self._progress(f"Picking up batch {quote_message(batch_id)}, which an earlier run paid for")
                try:
                    results = await self._collect(batch_id, pending.keys)
                except _Gone:
                    self._progress(f"The server no longer has batch {quote_message(batch_id)}")
                    _PENDING.remove(batch_id)
                else:
                    await hand_over(batch_id, pending.keys, results)
        while left:
            worst = await self._affordable(left)
            async with self._api.budget.spend(sum(worst.values()), calls=len(worst)) as receipt:
                batch_id = await _uninterrupted(self._start({key: left[key] for key in worst}, receipt))
                results = await self._collect(batch_id, list(worst))
                self._bill(receipt, results, worst)
            await hand_over(batch_id, list(worst), results)
            for result in results.values():
                if isinstance(result, RequestError):
                    raise_if_general(result)

    async def _affordable(self, bodies: Mapping[str, Body]) -> dict[str, float]:
        """The worst cost of each request in the next batch. There is always one, for the budget to refuse."""
        budget = self._api.budget
        costs = {key: self._api.worst_cost(body) * BATCH_FACTOR for key, body in bodies.items()}
        room = await budget.room(sum(costs.values()))
        most = MAX_REQUESTS if budget.max_calls is None else min(MAX_REQUESTS, budget.max_calls - budget.calls)
        chosen: dict[str, float] = {}
        total, size = 0.0, 0
        for key, cost in costs.items():
            total, size = total + cost, size + len(json.dumps(bodies[key]))
            if chosen and (total > room or size > MAX_BYTES or len(chosen) >= most):
                break
            chosen[key] = cost
        return chosen

    async def _start(self, bodies: Mapping[str, Body], receipt: Receipt) -> str:
        unsure = "The batch may have started, so it was not sent again. Look at the account's batches before you retry"

        async def attempt() -> bytes:
            receipt.usage, receipt.calls = FREE, 0
            try:
                return await (await self._api.connection()).start_batch(bodies)
            except RequestError as error:
                if error.may_have_run:
                    receipt.usage, receipt.calls = None, len(bodies)
                    raise UserError(f"{error}. {unsure}") from error
                if error.status == 404:
                    raise UserError("this server does not take batches. Run without --batch") from error
                raise

        try:
            answer = await with_retries(attempt)
        except CallError as error:
            raise UserError(f"cannot start a batch: {error}") from error
        receipt.usage, receipt.calls = None, len(bodies)
        try:
            batch_id = _decode(answer, _Status).id
        except CallError as error:
            raise UserError(f"{error}. {unsure}") from error
        _PENDING.put(batch_id, _Pending(self._identity, list(bodies)))
        self._progress(
            f"Sent {plural(len(bodies), 'trial')} as batch {quote_message(batch_id)}. A later run can pick it up"
        )
        return batch_id

    async def _collect(self, batch_id: str, keys: list[str]) -> Results:
        connection = await self._api.connection()
        wait = FIRST_POLL_SECONDS
        try:
            while _decode(await _fetch(connection.batch_status, batch_id), _Status).processing_status != "ended":
                if wait >= MAX_POLL_SECONDS:
                    self._progress(f"Waiting for batch {quote_message(batch_id)}")
                await asyncio.sleep(wait)
                wait = min(wait * 1.5, MAX_POLL_SECONDS)
            data = await _fetch(connection.batch_results, batch_id)
            lines = [_decode(line, _Line) for line in data.splitlines() if line.strip()]
        except CallError as error:
            raise UserError(
                f"cannot fetch batch {quote_message(batch_id)}: {error}. Run this again to pick it up"
            ) from error
        found = {line.custom_id: _outcome(line.result) for line in lines}
        return {key: found.get(key, CallError("the batch holds no result for this trial")) for key in keys}

    def _bill(self, receipt: Receipt, results: Results, worst: Mapping[str, float]) -> None:
        receipt.usage, receipt.charge = FREE, 0.0
        for key, result in results.items():
            if not isinstance(result, RequestError):  # Requests that failed or expired are free.
                bill = result.receipt(self._api.price, BATCH_FACTOR) if isinstance(result, Message) else Receipt()
                receipt.usage += bill.usage or Usage()
                receipt.charge += worst[key] if bill.charge is None else bill.charge


async def _uninterrupted(work: Awaitable[str]) -> str:
    """Finish this work even if cancelled, so that a batch that was sent has its id stored."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task], timeout=MAX_POLL_SECONDS)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        raise


async def _fetch(get: Callable[[str], Awaitable[bytes]], batch_id: str) -> bytes:
    async def attempt() -> bytes:
        try:
            return await get(batch_id)
        except RequestError as error:
            if error.status == 404:
                raise _Gone(f"the server no longer has batch {quote_message(batch_id)}") from error
            raise

    return await with_retries(attempt)


def _decode(data: bytes, kind: type[Parsed]) -> Parsed:
    try:
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError) as error:
        raise CallError(f"the server's reply cannot be read: {quote_message(str(error))}") from error


def _outcome(result: _Result) -> Message | CallError:
    if result.type == "succeeded":
        try:
            return parse_message(result.message)
        except CallError as error:
            return error
    if result.error is None:
        return RequestError(f"the batch did not run this trial: {quote_message(result.type)}")
    fault = result.error.error or result.error
    return from_status(_STATUS_OF_ERROR.get(fault.type, 500), fault.message)
