"""Costs that many tests would pay and none is about."""

import contextlib
import functools
import os
import sqlite3

import pytest

from skilldoctor.store import database


@contextlib.contextmanager
def reduced():
    with pytest.MonkeyPatch.context() as patch:
        _read_certificates_once(patch)
        _detect_encodings_once(patch)
        _never_wait_for_the_disk(patch)
        # Or each `python -m skilldoctor` that a test starts would compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


def _read_certificates_once(patch):
    """Each HTTP client would read every root certificate, which takes as long as fifteen requests."""
    import httpcore2

    build = httpcore2.default_ssl_context

    @functools.cache
    def build_once(*_locations, **options):
        return build(**options)

    def shared(**options):
        return build_once(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"), **options)

    patch.setattr(httpcore2, "default_ssl_context", shared)


def _detect_encodings_once(patch):
    """The answer depends on the bytes alone, and tests of edits read the same file many times."""
    import chardet

    patch.setattr(chardet, "detect", functools.lru_cache(256)(chardet.detect))


def _never_wait_for_the_disk(patch):
    """Syncing matters only when the power fails. Locks, journals and the order of writes stay as they are."""
    connect = database._connect

    def unsynced(path):
        connection = connect(path)
        # The setting reads the file. If that fails, the store must meet the fault itself.
        with contextlib.suppress(sqlite3.Error):
            connection.execute("PRAGMA synchronous = OFF")
        return connection

    patch.setattr(database, "_connect", unsynced)
    patch.setattr(os, "fsync", lambda descriptor: None)
