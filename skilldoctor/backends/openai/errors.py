"""The error bodies of chat-completions servers, no two of which agree."""

import json

from skilldoctor.backends.base import RequestError
from skilldoctor.backends.retry import from_status


def from_response(status: int, body: object, retry_after: float | None = None) -> RequestError:
    """The error in a response. Under status 200, which OpenRouter has sent before it knows, the body has the status."""
    if isinstance(body, list) and body:  # Gemini.
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    fault = body if isinstance(body, dict) else {"message": body or "no reason given"}
    message = str(fault.get("message") or fault.get("detail") or json.dumps(fault))
    if isinstance(metadata := fault.get("metadata"), dict) and metadata.get("raw"):
        message += f": {metadata['raw']}"  # What OpenRouter's provider said.
    code, accepted = fault.get("code"), status == 200
    if accepted:
        status = int(str(code)) if str(code) in map(str, range(400, 600)) else 502
    error = from_status(status, message, retry_after)
    error.may_have_run |= accepted and status >= 500
    # It comes as a 429, but no wait would help. The words cannot tell: Gemini has the same for a rate limit.
    if "insufficient_quota" in (code, fault.get("type")):
        error.status, error.transient = 402, False
    return error
