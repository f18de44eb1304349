"""Words on a command line: quoting those that we print, and expanding those that a Windows shell leaves as typed."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w+=:./-]+", re.ASCII)
# PowerShell takes curly quotes for straight ones.
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'[$`"“”„]|%.*%|\\\Z')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def quote(word: str) -> str:
    """The word as it can be pasted into this system's shell."""
    return quote_for_windows(word) if sys.platform == "win32" else shlex.quote(word)


def quote_for_windows(word: str) -> str:
    """Double quotes serve in cmd.exe, PowerShell and Git Bash. What they cannot hold is quoted for PowerShell."""
    if _PLAIN.fullmatch(word):
        return word
    if _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def expand_paths(words: Iterable[str]) -> list[str]:
    """Expand `~` and wildcards in the words that name existing files, as a POSIX shell would have."""
    expanded = []
    for word in words:
        path = os.path.expanduser(word)
        expanded += [path] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True)) or [word]
    return expanded
