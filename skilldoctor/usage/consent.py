"""Whether the app may read the user's transcripts. It asks once."""

from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import KeyValueStore

_PREFERENCES = KeyValueStore("preferences/1", str)
_KEY = "read-transcripts"


def answer() -> bool | None:
    """None if the user has not been asked."""
    with optional_state():
        return {"yes": True, "no": False}.get(_PREFERENCES.get(_KEY) or "")
    return None


def record(allowed: bool) -> None:
    with optional_state():
        _PREFERENCES.put(_KEY, "yes" if allowed else "no")


def forget() -> None:
    if answer() is not None:
        _PREFERENCES.remove(_KEY)
