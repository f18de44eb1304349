"""The one module that imports the SDK. It moves bytes and names failures; retries and parsing are done elsewhere."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from typing import Any

import anthropic
import httpx2

from skilldoctor.backends.base import CallError, RequestError
from skilldoctor.backends.http_errors import lost_connection
from skilldoctor.backends.retry import from_status, quote_message, retry_after
from skilldoctor.util.errors import UserError

_CONNECT_SECONDS = 10
_BATCH_SECONDS = 600
_CLIENTS: dict[str | None, Any] = {
    None: anthropic.AsyncAnthropic,
    "bedrock": anthropic.AsyncAnthropicBedrock,
    "vertex": anthropic.AsyncAnthropicVertex,
}


class Connection:
    """A client of the SDK. Making one reads files and imports more of it, so do that on a thread."""

    def __init__(self, provider: str | None) -> None:
        self._provider = provider
        try:
            # The SDK's own retries would go around the budget, and obey a Retry-After of any length.
            self._client = _CLIENTS[provider](max_retries=0, timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS))
        except (anthropic.AnthropicError, httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            raise self._unusable(error) from error
        self._messages = self._client.messages.with_raw_response

    async def send(self, body: Mapping[str, Any]) -> bytes:
        async with self._explained(None):
            return await _read(await self._messages.create(**body))

    async def start_batch(self, bodies: Mapping[str, Mapping[str, Any]]) -> bytes:
        requests = [{"custom_id": key, "params": body} for key, body in bodies.items()]
        async with self._explained(_BATCH_SECONDS):
            return await _read(await self._messages.batches.create(requests=requests))

    async def batch_status(self, batch_id: str) -> bytes:
        async with self._explained(_BATCH_SECONDS):
            return await _read(await self._messages.batches.retrieve(batch_id))

    async def batch_results(self, batch_id: str) -> bytes:
        async with self._explained(_BATCH_SECONDS):
            return await _read(await self._messages.batches.results(batch_id))

    async def close(self) -> None:
        await self._client.close()

    @contextlib.asynccontextmanager
    async def _explained(self, seconds: float | None) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError as error:
            raise RequestError(f"no reply within {seconds:.0f} s", may_have_run=True) from error
        except anthropic.APIStatusError as error:
            headers = error.response.headers
            failure = from_status(error.status_code, str(error.api_message or error.message), retry_after(headers))
            failure.transient &= headers.get("x-should-retry") != "false"
            raise failure from error
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            raise lost_connection(error, self._client.base_url.host) from error
        except UnicodeEncodeError as error:
            raise CallError("the request holds a character that cannot be sent") from error
        except Exception as error:  # Each cloud's credential library has exceptions of its own.
            raise self._unusable(error) from error

    def _unusable(self, error: Exception) -> UserError:
        if self._provider and (isinstance(error, ImportError) or f"anthropic[{self._provider}]" in str(error)):
            return UserError(f"--provider {self._provider} needs an extra: install 'skilldoctor[{self._provider}]'")
        return UserError(f"cannot use {self._provider or 'the Anthropic API'}: {quote_message(str(error))}")


async def _read(response: Any) -> bytes:
    return bytes(await response.http_response.aread())
