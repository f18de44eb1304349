"""The last step before text from a skill or a model reaches a reader."""

from functools import lru_cache

from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File
from skilldoctor.util.text import printable


def safe(text: object) -> str:
    """Mask secrets, and show whatever a terminal would act on as plain characters."""
    text = str(text)
    return _safe_label(text) if len(text) <= 40 else printable(redact(text))


@lru_cache(maxsize=512)
def _safe_label(text: str) -> str:
    """Most of what a long report prints is the same few labels and gaps."""
    return printable(redact(text))


@analysis
def safe_lines(file: File) -> list[str]:
    """A file's lines, made safe with their columns kept. A key can span lines, so the file is masked whole."""
    return [printable(line.removesuffix("\r")).replace("\t", " ") for line in redact(file.text).split("\n")]
