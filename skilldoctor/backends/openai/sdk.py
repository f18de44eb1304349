"""The one module that imports the SDK. It moves bytes and names failures; retries and parsing are done elsewhere."""

from collections.abc import Mapping
from typing import Any

import httpx2
import openai

from skilldoctor.backends.base import CallError
from skilldoctor.backends.http_errors import lost_connection
from skilldoctor.backends.openai.errors import from_response
from skilldoctor.backends.retry import quote_message, retry_after
from skilldoctor.util.errors import UserError

_CONNECT_SECONDS = 10


class Connection:
    """A client of the SDK. Making one reads files and imports more of it, so do that on a thread."""

    def __init__(self, address: str, key: str) -> None:
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        try:
            # The SDK's own retries would go around the budget, and obey a Retry-After of any length.
            self._client = openai.AsyncOpenAI(base_url=address, api_key=key, max_retries=0, timeout=timeout)
        except (openai.OpenAIError, httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            raise _unusable(error) from error

    async def send(self, body: Mapping[str, Any]) -> bytes:
        try:
            # The typed method would add nothing here but the import of all its types.
            response = await self._client.post("/chat/completions", cast_to=httpx2.Response, body=body)
            return await response.aread()
        except openai.APIStatusError as error:
            headers = error.response.headers
            failure = from_response(error.status_code, error.body, retry_after(headers))
            failure.transient &= headers.get("x-should-retry") != "false"
            raise failure from error
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise lost_connection(error, self._client.base_url.host) from error
        except UnicodeEncodeError as error:
            raise CallError("the request holds a character that cannot be sent") from error
        except Exception as error:  # A port out of range, for one, comes up from the socket as it is.
            raise _unusable(error) from error

    async def close(self) -> None:
        await self._client.close()


def _unusable(error: Exception) -> UserError:
    return UserError(f"cannot use the openai backend: {quote_message(str(error))}. Check OPENAI_BASE_URL")
