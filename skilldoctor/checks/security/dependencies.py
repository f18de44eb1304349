"""A skill's pinned dependencies, and the rule that reports what OSV knows against them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.hits import example, security_rule
from skilldoctor.checks.security.scanned_files import text_files
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.util.text import plural


@dataclass(frozen=True, order=True)
class PackageVersion:
    """One version of a package."""

    ecosystem: str
    """As OSV spells it."""
    name: str
    version: str


@dataclass(frozen=True)
class Pin:
    """Where a skill asks for an exact version."""

    package: PackageVersion
    file: str
    line: int


@dataclass(frozen=True)
class Advisories:
    """What OSV said, and when."""

    asked_on: date
    found: tuple[tuple[PackageVersion, tuple[str, ...]], ...]
    """Each affected package with the ids of its advisories."""


_SEMVER = r"\d{1,9}\.\d{1,9}\.\d{1,9}(?:-[\w.]{1,40})?"
_NPM_NAME = r"(?:@[\w.-]{1,100}/)?[\w.-]{1,200}"
_PYPI = re.compile(r"(?<![\w.-])([A-Za-z0-9][\w.-]{0,100}+)(?:\[[\w, -]{0,100}\])? ?===? ?(\d[\w.!+]{0,40}+)(?![*\w])")
_NPM = re.compile(rf"(?<![\w@/.-])({_NPM_NAME})@({_SEMVER})")
_NPM_MANIFEST = re.compile(rf'"({_NPM_NAME})"\s*+:\s*+"=?({_SEMVER})"')
_NPM_SECTION = re.compile(r'"\w{0,20}[dD]ependencies"\s*+:\s*+\{[^{}]*+')
_NPM_LOCK = re.compile(rf'node_modules/({_NPM_NAME})"\s*+:\s*+\{{\s*+"version"\s*+:\s*+"({_SEMVER})"')
_TOML_LOCK = re.compile(r'\[\[package\]\]\s++name = "([\w.-]+)"\s++version = "([\w.!+-]+)"')
_GO = re.compile(r"^(?:require)?[ \t]++([\w./-]++) v([\w.+-]+)", re.MULTILINE)
_REQUIREMENTS = re.compile(r"(?:^|/)(?:[\w.-]*(?:requirements|constraints)[\w./-]*\.(?:txt|in)|pyproject\.toml)$")
_INLINE_METADATA = re.compile(r"^# /// script\s*?\n(?:#.*\n)++", re.MULTILINE)
_INSTALL = re.compile(
    r"\b(?:(pip3? install|pipx (?:install|run)|uv add|uvx|--with)|(?:npm|pnpm|yarn|bun) (?:i|install|add)|npx)\b[^`\n]*"
)
_LOCKS = {
    "package-lock.json": ("npm", _NPM_LOCK),
    "uv.lock": ("PyPI", _TOML_LOCK),
    "poetry.lock": ("PyPI", _TOML_LOCK),
    "go.mod": ("Go", _GO),
}


def pins(skill: Skill) -> list[Pin]:
    """The exact versions that a skill asks for. A range does not say what will be installed."""
    found = []
    for file in text_files(skill):
        for ecosystem, pattern, start, end in _sections(file):
            for pin in pattern.finditer(file.text, start, end):
                name = re.sub(r"[-_.]+", "-", pin[1]).lower() if ecosystem == "PyPI" else pin[1]
                package = PackageVersion(ecosystem, name, pin[2].rstrip("."))
                found.append(Pin(package, file.path, file.positions.line(pin.start())))
    return found


def _sections(file: File) -> Iterator[tuple[str, re.Pattern[str], int, int]]:
    """Each stretch of the file that lists packages, with how to read it."""
    name, text = file.path.rpartition("/")[2], file.text
    if name in _LOCKS:
        yield *_LOCKS[name], 0, len(text)
    elif name == "package.json":
        yield from (("npm", _NPM_MANIFEST, *section.span()) for section in _NPM_SECTION.finditer(text))
    elif _REQUIREMENTS.search(file.path):
        # Comments and environment markers hold versions that are not pins.
        yield from (("PyPI", _PYPI, *line.span()) for line in re.finditer(r"(?m)^[^#;\n]+", text))
    else:
        yield from (("PyPI", _PYPI, *block.span()) for block in _INLINE_METADATA.finditer(text))
        for command in _INSTALL.finditer(text):
            yield *(("PyPI", _PYPI) if command[1] else ("npm", _NPM)), *command.span()


@security_rule(
    Severity.WARNING,
    help="Read the advisories at osv.dev, and pin a version that they list as fixed.",
    bad={"SKILL.md": example("Install the requirements."), "requirements.txt": "pyyaml==5.3\n"},
    good={"SKILL.md": example("Install the requirements."), "requirements.txt": "pyyaml==6.0.2\n"},
    facts=(Advisories(date(2026, 1, 1), ((PackageVersion("PyPI", "pyyaml", "5.3"), ("GHSA-8q59-q68h-6hv4",)),)),),
)
def vulnerable_dependency(skill: Skill) -> Iterable[Hit]:
    """A pinned version keeps its known flaws. This rule speaks only after OSV has been asked, which is on request."""
    advisories = skill.fact(Advisories)
    if not advisories:
        return
    known = dict(advisories.found)
    by_line: dict[tuple[str, int], list[PackageVersion]] = {}
    for pin in pins(skill):
        if pin.package in known:
            by_line.setdefault((pin.file, pin.line), []).append(pin.package)
    for (file, line), packages in by_line.items():
        # OSV files reports of malware under this prefix.
        malware = any(name.startswith("MAL-") for package in packages for name in known[package])
        listed = "; ".join(_described(package, known[package]) for package in packages[:5])
        message = f"{listed}, according to OSV on {advisories.asked_on.isoformat()}"
        yield Hit(message, line, file, severity=Severity.ERROR if malware else Severity.WARNING)


def _described(package: PackageVersion, ids: tuple[str, ...]) -> str:
    malware = [name for name in ids if name.startswith("MAL-")]
    what = "is malware" if malware else f"has {plural(len(ids), 'advisory', 'advisories')}"
    return f"{package.name} {package.version} {what} ({', '.join((malware or ids)[:3])})"
