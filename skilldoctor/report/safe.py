"""The last step before text from a skill or a model reaches a reader."""

from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File
from skilldoctor.util.text import printable


def safe(text: object) -> str:
    """Mask secrets, and show whatever a terminal would act on as plain characters."""
    return printable(redact(str(text)))


@analysis
def safe_lines(file: File) -> list[str]:
    """A file's lines, made safe with their columns kept. A key can span lines, so the file is masked whole."""
    return [printable(line.removesuffix("\r")).replace("\t", " ") for line in redact(file.text).split("\n")]
