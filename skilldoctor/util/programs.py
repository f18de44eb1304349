"""Finding another program, and starting it on Windows without cmd.exe rewriting its arguments."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from skilldoctor.util.errors import UserError

_BATCH_SUFFIXES = (".bat", ".cmd")
# The last line of a launcher that npm wrote: perhaps an interpreter with its options, then the real program.
_NPM_CALL = re.compile(r'(?:"%_prog%"([^"\n]*))?"%dp0%\\([^"\n]+)" +%\*\s*\Z')
_NPM_INTERPRETER = re.compile(r'SET "_prog=([^"\n]+)"')
_CMD_SYNTAX = re.compile(r"[%!^&|<>\r\n]")


def find_program(name: str) -> str | None:
    """The path of a program on the PATH. The current folder is not searched, since it may be a stranger's."""
    if sys.platform != "win32":
        return shutil.which(name)
    # npm also installs a shell script with the bare name, which Windows cannot start.
    names = [name] if name.lower().endswith(".exe") else [name + end for end in (".exe", *_BATCH_SUFFIXES)]
    folders = [folder.strip('"') for folder in os.get_exec_path()]
    paths = (os.path.join(folder, each) for folder in folders if os.path.isabs(folder) for each in names)
    return next(filter(os.path.isfile, paths), None)


def command_line(program: str, arguments: Sequence[str] = ()) -> list[str]:
    """The words that start a program so that it gets exactly these arguments.

    A batch file is run by cmd.exe, which reads `&` as the start of another command and `%` as a variable. So npm's
    launcher is passed over for the program that it names, and any other batch file is refused such arguments.
    """
    if not program.lower().endswith(_BATCH_SUFFIXES):
        return [program, *arguments]
    if direct := _behind_npm_launcher(Path(program)):
        return [*direct, *arguments]
    if found := _CMD_SYNTAX.search(" ".join(arguments)):
        cause = f"this batch file cannot be given an argument with {found[0]!r} in it"
        raise UserError(f"{cause}. Put the folder of the real program before it on the PATH", program)
    return [program, *arguments]


def _behind_npm_launcher(launcher: Path) -> list[str] | None:
    text = launcher.read_text(encoding="utf-8", errors="replace")
    if not (call := _NPM_CALL.search(text)):
        return None
    target = str(launcher.parent.joinpath(*call[2].split("\\")))
    if call[1] is None:
        return [target] if target.lower().endswith(".exe") else None
    for name in _NPM_INTERPRETER.findall(text):
        found = find_program(name.replace("%dp0%\\", f"{launcher.parent}{os.sep}"))
        if found and not found.lower().endswith(_BATCH_SUFFIXES):
            return [found, *call[1].split(), target]
    return None
