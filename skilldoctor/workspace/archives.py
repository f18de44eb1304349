"""Unpacking a zip or .skill file that nobody has vouched for."""

import re
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from skilldoctor.errors import UserError, describe

SUFFIXES = (".zip", ".skill")
MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 200_000_000

_MAX_DIRECTORY_BYTES = 8_000_000


def unpack(archive: Path, folder: Path) -> None:
    try:
        _require_short_directory(archive)
        with zipfile.ZipFile(archive) as packed:
            entries = [entry for entry in packed.infolist() if not entry.is_dir()]
            if len(entries) > MAX_ENTRIES:
                raise UserError(f"this archive has more than {MAX_ENTRIES:,} files, which is the limit", archive)
            # zipfile stops at an entry's declared size, so the sum can be trusted.
            if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 10**6
                raise UserError(f"this archive unpacks to more than {limit} MB, which is the limit", archive)
            for entry, relative in [(entry, _place(entry, archive)) for entry in entries]:
                if relative.parts[0] != "__MACOSX":
                    _extract(packed, entry, folder / relative)
    except OSError as error:
        raise UserError(f"cannot unpack this archive: {describe(error)}", archive) from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise UserError(f"cannot unpack this archive: {error}", archive) from error


def _require_short_directory(archive: Path) -> None:
    """zipfile reads the whole table of entries before it can be asked how many there are."""
    with archive.open("rb") as file:
        file.seek(max(0, archive.stat().st_size - 66_000))
        tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    if end >= 0 and _MAX_DIRECTORY_BYTES < int.from_bytes(tail[end + 12 : end + 16], "little") < 0xFFFFFFFF:
        raise UserError(f"this archive has more than {MAX_ENTRIES:,} files, which is the limit", archive)


def _place(entry: zipfile.ZipInfo, archive: Path) -> PurePosixPath:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    if path.is_absolute() or not path.parts or any(part == ".." or re.match(r"[A-Za-z]:", part) for part in path.parts):
        raise UserError(f"the entry {entry.filename} would be written outside the archive's folder", archive)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(f"the entry {entry.filename} is packed by a method whose size cannot be bounded", archive)
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise UserError(f"the entry {entry.filename} is a link, which could lead outside the archive", archive)
    return path


def _extract(packed: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with packed.open(entry) as source, target.open("wb") as out:
        while chunk := source.read(1 << 20):
            out.write(chunk)
    # An archive made without Unix modes cannot say that a script lacks the bit.
    mode = entry.external_attr >> 16
    target.chmod(0o700 if mode & 0o111 or not stat.S_ISREG(mode) else 0o600)
