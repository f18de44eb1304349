"""Opening a file in the user's editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from skilldoctor.util.errors import UserError, describe

_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON = ("subl", "zed", "hx", "helix")
_NO_LINE = ("notepad", "open", "xdg-open")


def editor_command(file: Path, line: int | None) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        words = shlex.split(chosen or "", posix=os.name != "nt")
    except ValueError as error:
        raise UserError(f"cannot read your EDITOR variable: {error}") from error
    words = [word.strip('"') for word in words] or [name for name in ("nano", "vi", "notepad") if shutil.which(name)][
        :1
    ]
    if not words:
        raise UserError("no editor was found. Set the EDITOR variable")
    program, path = Path(words[0]).stem.lower(), os.path.abspath(file)
    if line is None or program in _NO_LINE:
        return [*words, path]
    if program in _GOTO:
        return [*words, "--goto", f"{path}:{line}"]
    return [*words, f"{path}:{line}"] if program in _COLON else [*words, f"+{line}", path]


def run_editor(command: list[str]) -> UserError | None:
    """Returns its failure, because the app has to take the terminal back before it can show one."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return UserError(f"cannot start {command[0]}: {describe(error)}")
    return None
