"""Small skills for the security rules to read. Nothing in them is ever run."""

import random
import string

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.checks.security.hits import example
from skilldoctor.skill.snapshot import Skill


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def skill(body="Tidy the report.", files=None, frontmatter=""):
    return Skill.from_texts("example", {"SKILL.md": example(body, frontmatter), **(files or {})})


def scripted(path, code):
    return skill(f"Run `{path}`.", {path: code})


def hits(target):
    rules = (rule for rule in skill_rules().values() if rule.theme == SECURITY)
    return [(rule.id, hit.severity or rule.severity, hit) for rule in rules for hit in rule.check(target)]


def errors(target):
    return {name for name, severity, _ in hits(target) if severity is Severity.ERROR}


def alarms(target):
    """The rules that give an error or a warning."""
    return {name for name, severity, _ in hits(target) if severity is not Severity.NOTE}


def notes(target):
    return {name for name, severity, _ in hits(target) if severity is Severity.NOTE}
