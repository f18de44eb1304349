"""Results that were paid for once, so that an interrupted run resumes and an unchanged one is free."""

import hashlib

from skilldoctor.backends.base import Backend
from skilldoctor.store.shelf import Shelf

TRIALS: Shelf[tuple[str, ...]] = Shelf("trials/1", tuple[str, ...], limit=100_000)


def cache_key(backend: Backend, request: object, repeat: int | str) -> str:
    """`request` is plain data whose repr says all that the model is given. Each repeat has a result of its own."""
    return hashlib.sha256(ascii((backend.name, backend.identity, request, repeat)).encode()).hexdigest()
