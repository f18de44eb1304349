"""The marked part of a README. It is handled as bytes, so nothing outside the markers can change."""

import re
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.leaderboard.file import MAX_BYTES
from skilldoctor.skill.load import read_regular
from skilldoctor.skill.snapshot import File
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError

START, END = "LEADERBOARD_START", "LEADERBOARD_END"


@dataclass(frozen=True)
class Readme:
    """A README split at the board's markers. It is handled as bytes, so nothing outside them can change."""

    path: Path
    before: bytes
    between: bytes
    after: bytes

    def show(self, markdown: str) -> None:
        ending = re.search(rb"\r\n?|\n", self.between + self.after + self.before)
        between = f"\n\n{markdown}\n\n".encode().replace(b"\n", ending[0] if ending else b"\n")
        if between != self.between:
            write_atomically(self.path, self.before + between + self.after)


def read_readme(path: Path) -> Readme:
    data = read_regular(path, MAX_BYTES)
    if File(path.name, data).is_utf16:
        raise UserError("this file is UTF-16. Save it as UTF-8", path)
    start, end = (_marker(name, data, path) for name in (START, END))
    if end.start() < start.end():
        raise UserError(f"<!-- {END} --> comes before <!-- {START} -->", path, _line(end))
    return Readme(path, data[: start.end()], data[start.end() : end.start()], data[end.start() :])


def _marker(name: str, data: bytes, path: Path) -> re.Match[bytes]:
    found = re.finditer(rb"(?<!`)<!--\s*+%b\s*+-->" % name.encode(), data)
    if not (first := next(found, None)):
        raise UserError(
            f"there is no <!-- {name} -->. The table goes between <!-- {START} --> and <!-- {END} -->", path
        )
    if second := next(found, None):
        raise UserError(f"<!-- {name} --> is here and on line {_line(first)}. Keep one", path, _line(second))
    return first


def _line(found: re.Match[bytes]) -> int:
    return found.string.count(b"\n", 0, found.start()) + 1
