"""What can be asked of an answer, and the mark that it gets."""

from dataclasses import dataclass

from skilldoctor.skill.spans import Span


@dataclass(frozen=True)
class Pattern:
    """An RE2 pattern, found anywhere. Case is ignored and `.` crosses lines, unless it begins with `(?-i)` or so."""

    source: str


@dataclass(frozen=True)
class Contains:
    """Text found anywhere, whatever its case."""

    text: str


@dataclass(frozen=True)
class Number:
    value: float
    tolerance: float = 0.0
    after: str | None = None
    """A pattern for the label that the number follows. Without one, any number in the text will do."""


@dataclass(frozen=True)
class Json:
    """Valid JSON, and what else is asked of it. Values are kept as JSON text, so that a case stays hashable."""

    path: str | None = None
    equals: str | None = None
    schema: str | None = None
    tolerance: float = 0.0


@dataclass(frozen=True)
class Exists:
    """The assertion's file was written."""


Check = Pattern | Contains | Number | Json | Exists


@dataclass(frozen=True)
class Assertion:
    desc: str
    check: Check | None = None
    """None when `desc` is all there is, for a model to judge."""
    negated: bool = False
    file: str | None = None
    """A name or a glob: look at the files that the run wrote, and not at its reply."""
    required: bool = False
    """When this one fails, the case fails, whatever the others say."""

    @property
    def judged(self) -> bool:
        return self.check is None


@dataclass(frozen=True)
class Mark:
    passed: bool
    detail: str
    """What was or was not found. It may quote the answer."""
    span: Span | None = None
    """Where in the reply."""
