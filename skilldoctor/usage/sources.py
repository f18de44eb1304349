"""Where transcripts lie: in each client's own folder, or in a folder that the user names."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.usage.clients import CLIENTS
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class Source:
    """A folder of transcripts, or one file."""

    path: Path
    client: str | None = None
    """None when each file's first bytes have to tell."""
    home: Path | None = None
    """The client's own folder, beside which its skills lie."""


def own_sources() -> list[Source]:
    """The folders that the clients on this machine have written."""
    homes = {
        each.id: Path(os.environ.get(each.home_variable) or os.path.expanduser(f"~/{each.home_name}"))
        for each in CLIENTS.values()
    }
    return _existing(homes)


def named_sources(paths: Sequence[Path]) -> list[Source]:
    """Each path is a home folder, a client's own folder, any folder of transcripts, or one transcript."""
    sources = []
    for path in map(Path, map(os.path.abspath, paths)):
        if not os.path.exists(path):
            raise UserError("no such file or folder", path)
        in_home = _existing({each.id: path / each.home_name for each in CLIENTS.values()})
        own = _existing({each.id: path for each in CLIENTS.values() if path.name == each.home_name})
        sources += in_home or own or [Source(path)]
    return sources


def _existing(homes: dict[str, Path]) -> list[Source]:
    found = (Source(home / name, client, home) for client, home in homes.items() for name in CLIENTS[client].folders)
    return [source for source in found if os.path.isdir(source.path)]


def files_in(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """The transcripts at or below a path, compressed ones too. One that goes while we look is passed over."""
    try:
        if os.path.isfile(path):
            yield path, os.stat(path)
            return
        with os.scandir(path) as scan:
            entries = list(scan)
    except OSError:
        return
    for entry in entries:
        try:
            if entry.is_dir(follow_symlinks=False):
                yield from files_in(entry.path)
            elif entry.name.endswith((".jsonl", ".jsonl.zst")) and entry.is_file():
                yield entry.path, entry.stat()
        except OSError:
            continue
