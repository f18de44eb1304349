"""Names the failures of the HTTP library that both SDKs use. Only a backend's `sdk.py` imports this, as it is slow."""

import httpx2

from skilldoctor.backends.base import RequestError
from skilldoctor.backends.retry import quote_message
from skilldoctor.util.errors import UserError


def lost_connection(raised: Exception, host: str) -> Exception:
    """Our error for one of the library's, or for an SDK's connection error around it."""
    error = raised if isinstance(raised, httpx2.HTTPError) else raised.__cause__
    if isinstance(error, httpx2.UnsupportedProtocol):
        return UserError("the server's address must start with http:// or https://")
    # An SDK's own error has no cause when it refuses a key. The message of the other might show the key.
    if error is None or isinstance(error, httpx2.LocalProtocolError):
        return UserError("the key or a custom header holds a character that HTTP does not allow")
    sent = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
    cause = f"{'lost the connection to' if sent else 'cannot reach'} {host}"
    return RequestError(
        f"{cause}: {quote_message(str(error) or type(error).__name__)}", transient=True, may_have_run=sent
    )
