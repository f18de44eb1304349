"""Unpacking a zip or .skill file that nobody has vouched for."""

import io
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from skilldoctor.skill.packaging import Archive
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.util.errors import UserError, describe

SUFFIXES = (".zip", ".skill")
MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_INDEX_BYTES = 3_000_000
MAX_DEPTH = 64

_LONGEST_LINK = 4096
_ENCRYPTED = 0x1
_TOO_MANY = f"this archive has more than {MAX_ENTRIES:,} files and folders, which is the limit"


class _ShortReads(io.FileIO):
    """zipfile reads the whole index of entries at once, before it can be asked how many there are."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_INDEX_BYTES:
            raise UserError(f"this archive's index is larger than {MAX_INDEX_BYTES // 10**6} MB, which is the limit")
        return super().read(size)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and os.path.isfile(path)


def unpack(archive: Path, folder: Path) -> None:
    try:
        with _ShortReads(archive) as file, zipfile.ZipFile(file) as packed:
            places = _places(packed.infolist())
            for parent in {place.parent for place in places}:
                (folder / parent).mkdir(parents=True, exist_ok=True)
            # Every folder exists by now and nothing is ever replaced, so no entry can be written through a link.
            for place, entry in places.items():
                _extract(packed, entry, folder / place)
    except UserError as error:
        raise UserError(error.cause, archive) from None
    except OSError as error:
        raise UserError(f"cannot unpack this archive: {describe(error)}", archive) from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise UserError(f"cannot unpack this archive: {error}", archive) from error


def landmarks(folder: Path) -> list[Path]:
    """The SKILL.md files and plugin manifests of an unpacked archive, relative to it."""
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    wanted = (file for file in files if file.name == SKILL_FILE or file.match(".claude-plugin/plugin.json"))
    return sorted(file.relative_to(folder) for file in wanted)


def shape(archive: Path, marks: Sequence[Path], skill: Path) -> Archive:
    """How an archive with these landmarks lies around the skill at this place in it."""
    others = sum(mark.name == SKILL_FILE and not mark.is_relative_to(skill) for mark in marks)
    manifest = next((mark.as_posix() for mark in marks if mark.name != SKILL_FILE), None)
    return Archive(archive.name, skill.parts, others + 1, manifest)


def _places(entries: Sequence[zipfile.ZipInfo]) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """Where each file goes. Every refusal comes before anything is written."""
    if len(entries) > MAX_ENTRIES:
        raise UserError(_TOO_MANY)
    # zipfile stops at an entry's declared size, so the sum can be trusted.
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise UserError(f"this archive unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit")
    places: dict[PurePosixPath, zipfile.ZipInfo] = {}
    folders: set[tuple[str, ...]] = set()
    for entry in entries:
        if entry.filename.endswith(("/", "\\")) or (place := _place(entry)).parts[0] == "__MACOSX":
            continue
        if places.setdefault(place, entry) is not entry:
            raise UserError(f"the entry {entry.filename} is there twice, and unpackers differ on which one counts")
        folders.update(place.parts[:depth] for depth in range(1, len(place.parts)))
        if len(places) + len(folders) > MAX_ENTRIES:
            raise UserError(_TOO_MANY)
    return places


def _place(entry: zipfile.ZipInfo) -> PurePosixPath:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    if len(path.parts) > MAX_DEPTH:
        raise UserError(f"this archive's folders are more than {MAX_DEPTH} deep, which is the limit")
    if path.is_absolute() or not path.parts or any(part == ".." or re.match(r"[A-Za-z]:", part) for part in path.parts):
        raise UserError(f"the entry {entry.filename} would be written outside the archive's folder")
    if entry.flag_bits & _ENCRYPTED:
        raise UserError("this archive needs a password. Unpack it, and name the folder")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(f"the entry {entry.filename} is packed by a method whose size cannot be bounded")
    return path


def _extract(packed: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    mode = entry.external_attr >> 16
    with packed.open(entry) as source:
        if stat.S_ISLNK(mode):
            # It is treated like a link in any folder: one that leaves its skill is reported and never read.
            target.symlink_to(os.fsdecode(source.read(_LONGEST_LINK)))
            return
        with target.open("xb") as out:
            shutil.copyfileobj(source, out)
    # An archive made without Unix modes cannot say that a script lacks the bit.
    target.chmod(0o700 if mode & 0o111 or not stat.S_ISREG(mode) else 0o600)
