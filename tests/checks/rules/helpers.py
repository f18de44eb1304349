from pathlib import Path

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.skill.snapshot import File, Skill


def make(source, files=None, *, name="example", executable=False, **options):
    def as_file(path, content):
        return File(path, content.encode() if isinstance(content, str) else content, executable)

    others = tuple(as_file(path, content) for path, content in (files or {}).items())
    return Skill(Path(name), as_file("SKILL.md", source), others, **options)


def findings(skill, rule=None, **selection):
    return [found for found in audit(skill, RuleSelection(**selection)).findings if rule in (None, found.rule)]


def alarms(skill, **selection):
    """The rules that give an error or a warning."""
    return [found.rule for found in findings(skill, **selection) if found.severity is not Severity.NOTE]
