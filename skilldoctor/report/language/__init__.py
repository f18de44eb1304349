"""The words of a report, in the reader's language. English is the key, and stands in for whatever is missing."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from skilldoctor.checks.finding import Finding
from skilldoctor.checks.registry import all_rules
from skilldoctor.skill.yamlnodes import compose, to_python


@dataclass(frozen=True, eq=False)
class Language:
    """The translations of one language. Bound to `_`, it is called as gettext is."""

    code: str = "en"
    labels: dict[str, str] = field(default_factory=dict)
    rules: dict[str, list[str]] = field(default_factory=dict)
    """By rule id: what is wrong, and what to do."""

    def __call__(self, english: str, /, **values: object) -> str:
        """Translate a label, and fill its `{name}` places with the values."""
        text = self.labels.get(english, english)
        return text.format(**values) if values else text

    def count(self, number: int, one: str, many: str) -> str:
        """Translate a count. Both forms hold `{n}`."""
        return self(one if number == 1 and self.code == "en" else many, n=f"{number:,}")

    def title(self, english: str, chinese: str) -> str:
        """Choose between the titles that a rubric carries."""
        return chinese if chinese and self.code == "zh" else english

    def problem(self, found: Finding) -> str:
        """The rule's title, translated, to go before a finding's message, which stays English."""
        return self.rules[found.rule][0] if found.rule in self.rules else ""

    def advice(self, found: Finding) -> str:
        """What to do about a finding. Advice written for this one finding follows the rule's, in English."""
        if found.rule not in self.rules:
            return found.help
        general = self.rules[found.rule][1]
        return general if found.help == all_rules()[found.rule].help else f"{general} {found.help}"


@cache
def load_language(code: str) -> Language:
    if code == "en":
        return Language()
    return Language(code, _catalogue(f"{code}.labels.yaml"), _catalogue(f"{code}.rules.yaml"))


def _catalogue(name: str) -> dict[str, Any]:
    return dict(to_python(compose((files(__name__) / name).read_text(encoding="utf-8"))))
