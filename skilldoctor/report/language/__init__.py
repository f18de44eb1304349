"""The words of a report, in the reader's language. English is the key, and stands in for whatever is missing."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from skilldoctor.skill.yamlnodes import compose, to_python


@dataclass(frozen=True, eq=False)
class Language:
    code: str = "en"
    labels: dict[str, str] = field(default_factory=dict)
    advice: dict[str, str] = field(default_factory=dict)
    """By rule id."""

    def __call__(self, english: str, /, **values: object) -> str:
        """`english` may hold `{name}` places for the values."""
        text = self.labels.get(english, english)
        return text.format(**values) if values else text

    def count(self, number: int, one: str, many: str) -> str:
        """Both forms hold `{n}`."""
        return self(one if number == 1 and self.code == "en" else many, n=f"{number:,}")


@cache
def language(code: str) -> Language:
    if code == "en":
        return Language()
    return Language(code, _catalogue(f"{code}.labels.yaml"), _catalogue(f"{code}.advice.yaml"))


def _catalogue(name: str) -> dict[str, str]:
    return dict(to_python(compose((files(__name__) / name).read_text(encoding="utf-8"))))
