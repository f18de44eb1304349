"""What was read of each transcript, kept so that the next look reads only what has been added since.

It is a cache in a file of its own, so that clearing it leaves no prompt behind in a database's free pages.
"""

import contextlib
import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import msgspec

from skilldoctor.usage.clients import CLIENTS
from skilldoctor.usage.sources import Source, files_in
from skilldoctor.usage.transcript import Listing, Transcript
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import state_folder
from skilldoctor.util.progress import Progress, ProgressListener, ignore_progress
from skilldoctor.util.text import plural

# Raise this whenever a reader or a rule for misses changes, so that every file is read again.
_LAYOUT = "v1"
_CHECKED_BYTES = 256
_BUFFER_BYTES = 1 << 20


class _File(msgspec.Struct, array_like=True):
    transcript: Transcript | None = None
    """None for a file of no known client."""
    size: int = -1
    modified: int = 0
    offset: int = 0
    """Where the first line begins that has not been read."""
    before_offset: bytes = b""
    """A digest of the bytes before that, which tells a file that has grown from one that was rewritten."""


class _Stored(msgspec.Struct):
    files: dict[bytes, _File] = {}
    listings: dict[str, Listing] = {}
    """Most sessions share a few listings, so each is stored once."""
    memo: dict[str, str] = {}


class TranscriptIndex:
    """The transcripts of some sources, as of the last `refresh`."""

    def __init__(self, sources: Sequence[Source], *, keep: bool = True) -> None:
        self.sources = sources
        names = b"\0".join(sorted(os.fsencode(source.path) for source in sources))
        self._path = _folder() / _LAYOUT / f"{hashlib.sha256(names).hexdigest()[:16]}.msgpack" if keep else None
        self._stored = _Stored()
        self._unread: Counter[str] = Counter()
        self.changed = False
        """Since it was last saved."""
        if self._path:
            with contextlib.suppress(OSError, ValueError):
                self._stored = msgspec.msgpack.decode(self._path.read_bytes(), type=_Stored)

    @property
    def transcripts(self) -> list[Transcript]:
        return [file.transcript for file in self._stored.files.values() if file.transcript]

    @property
    def listings(self) -> dict[str, Listing]:
        return self._stored.listings

    @property
    def memo(self) -> Mapping[str, str]:
        """Conclusions about turns that took a stemmer or the estimate to reach."""
        return self._stored.memo

    def remember(self, key: str, conclusion: str) -> str:
        self._stored.memo[key], self.changed = conclusion, True
        return conclusion

    def refresh(self, listen: ProgressListener = ignore_progress) -> bool:
        """Read what is new, drop what has gone, and say whether there was either."""
        known, found, stale = self._stored.files, {}, []
        self._unread = Counter()
        for source in self.sources:
            for path, status in files_in(str(source.path)):
                if path.endswith(".zst"):
                    self._unread["compressed"] += 1
                    continue
                key = os.fsencode(path)
                file = found[key] = known.get(key) or _File()
                if (file.size, file.modified) != (status.st_size, status.st_mtime_ns):
                    stale.append((path, file, source.client))
        self._stored.files = found
        if gone := known.keys() - found.keys():
            self._stored.memo = {}
        read = 0
        for number, (path, file, client) in enumerate(stale):
            listen(Progress("Reading transcripts", number, len(stale)))
            try:
                self._read(path, file, client)
                read += 1
            except OSError as error:
                self._unread[describe(error)] += 1
        self.changed |= bool(read or gone)
        return bool(read or gone)

    def notes(self) -> list[str]:
        """What could not be read. Without these, a new format would look like skills that are never used."""
        notes = [f"Passed over {plural(count, 'transcript')}: {why}." for why, count in self._unread.items()]
        files, empty = Counter[str](), Counter[str]()
        for transcript in self.transcripts:
            files[transcript.client] += 1
            empty[transcript.client] += not transcript.entries
        for client in (client for client in files if 2 * empty[client] > files[client]):
            notes.append(
                f"Nothing could be read in {empty[client]:,} of {plural(files[client], 'transcript')} of "
                f"{CLIENTS[client].title}. Their format may be newer than this release of skilldoctor."
            )
        if self._stored.files and not files:
            notes.append(f"None of {plural(len(self._stored.files), 'file')} is a transcript in a known format.")
        return notes

    def save(self) -> None:
        if self._path and self.changed:
            used = {turn.listing for each in self.transcripts for turn in each.turns}
            used |= {each.listing for each in self.transcripts}
            self._stored.listings = {key: each for key, each in self.listings.items() if key in used}
            with contextlib.suppress(OSError, UserError):  # It only saves time.
                state_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
                _folder().mkdir(exist_ok=True, mode=0o700)
                self._path.parent.mkdir(exist_ok=True)
                write_atomically(self._path, msgspec.msgpack.encode(self._stored))
            self.changed = False

    def _read(self, path: str, file: _File, client: str | None) -> None:
        with open(path, "rb", buffering=_BUFFER_BYTES) as stream:
            status = os.fstat(stream.fileno())
            if file.transcript is None or _digest_before(stream, file.offset) != file.before_offset:
                stream.seek(0)
                start = stream.read(4096)
                client = client or next((each.id for each in CLIENTS.values() if each.recognises(start)), None)
                file.transcript = Transcript(client) if client and start.strip() else None
                self._stored.memo = {} if file.offset else self._stored.memo
                file.offset = 3 if start.startswith(b"\xef\xbb\xbf") else 0
            if transcript := file.transcript:
                stream.seek(file.offset)
                transcript.listings = {key: self.listings[key] for key in [transcript.listing] if key in self.listings}
                CLIENTS[transcript.client].read(transcript, _whole_lines(stream, file))
                self.listings.update(transcript.listings)
                transcript.listings = {}
                file.before_offset = _digest_before(stream, file.offset)
        file.size, file.modified = status.st_size, status.st_mtime_ns


def clear() -> bool:
    """Delete every index, and say whether there was one."""
    try:
        shutil.rmtree(_folder())
    except FileNotFoundError:
        return False
    return True


def _whole_lines(stream: BinaryIO, file: _File) -> Iterator[bytes]:
    """The lines from the offset on. A last one that is still being written is left for the next time."""
    for line in stream:
        if not line.endswith(b"\n"):
            try:
                msgspec.json.decode(line, type=msgspec.Raw)
            except (ValueError, RecursionError):
                return
        file.offset += len(line)
        yield line


def _digest_before(stream: BinaryIO, offset: int) -> bytes:
    stream.seek(max(0, offset - _CHECKED_BYTES))
    return hashlib.sha256(stream.read(min(offset, _CHECKED_BYTES))).digest()[:8]


def _folder() -> Path:
    return state_folder() / "usage"
