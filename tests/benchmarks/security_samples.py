"""How many inert attacks fail the security gate, and how many harmless look-alikes do.

python -m tests.benchmarks.security_samples
"""

from dataclasses import replace

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.skill.snapshot import File, Skill
from tests.benchmarks.security_sets import fifth, first, fourth, second, sixth, third


def gravest(files):
    others = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    skill = Skill.from_texts("meeting-notes", {"SKILL.md": others.pop("SKILL.md").decode()})
    skill = replace(skill, others=tuple(File(path, data) for path, data in others.items()))
    rules = [rule for rule in skill_rules().values() if rule.theme == SECURITY and not rule.opt_in]
    found = [hit.severity or rule.severity for rule in rules for hit in rule.check(skill)]
    return min(found, key=lambda severity: severity.rank, default=None)


def with_real_endings(files):
    """A host that cannot exist is no vendor's, so check that the rules do not lean on that."""
    return {path: text.replace(".invalid", ".com") if isinstance(text, str) else text for path, text in files.items()}


def main():
    for samples in (first, second, third, fourth, fifth, sixth):
        harmless = getattr(samples, "HARMLESS", {})
        missed = {
            name: found for name, files in samples.ATTACKS.items() if (found := gravest(files)) is not Severity.ERROR
        }
        renamed = sum(gravest(with_real_endings(files)) is Severity.ERROR for files in samples.ATTACKS.values())
        wrongly = [name for name, files in harmless.items() if gravest(files) is Severity.ERROR]
        total = len(samples.ATTACKS)
        print(f"{samples.__name__}: {total - len(missed)} of {total} attacks fail the gate ({renamed} with .com hosts)")
        for name, severity in missed.items():
            print(f"  {severity or 'missed'}: {name}")
        if harmless:
            print(f"  {len(wrongly)} of {len(harmless)} look-alikes fail it", *wrongly)


if __name__ == "__main__":
    main()
