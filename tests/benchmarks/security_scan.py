"""Run the security rules over folders of skills, and print what they find and how long they take.

python tests/benchmarks/security_scan.py [--notes] [--by-rule] FOLDER...
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.checks.security.redact import redact
from skilldoctor.skill.load import load
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import printable


def skills_under(folders):
    for folder in folders:
        for path in sorted(folder.rglob("SKILL.md")):
            try:
                yield load(path)
            except UserError as error:
                print(f"skipped: {error}")


def show(skill, rule, hit, severity):
    file = skill.by_path[hit.file or skill.main.path]
    print(f"{severity} {rule.id} {skill.folder / file.path}:{hit.line} {printable(redact(hit.message))}")
    if hit.line:
        print("   ", printable(redact(file.lines[hit.line - 1]).strip()[:200]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--notes", action="store_true", help="print notes too")
    parser.add_argument("--by-rule", action="store_true", help="print each rule's time")
    options = parser.parse_args()
    rules = [rule for rule in skill_rules().values() if rule.theme == SECURITY and not rule.opt_in]
    seconds, findings, failed, count = Counter(), Counter(), set(), 0
    for skill in skills_under(options.folders):
        count += 1
        for rule in rules:
            started = time.process_time()
            hits = list(rule.check(skill))
            seconds[rule.id] += time.process_time() - started
            for hit in hits:
                severity = hit.severity or rule.severity
                findings[severity.value] += 1
                if severity is Severity.ERROR:
                    failed.add(skill.folder)
                if options.notes or severity is not Severity.NOTE:
                    show(skill, rule, hit, severity)
    for name, spent in seconds.most_common() if options.by_rule else ():
        print(f"{name:24} {spent / count * 1000:.2f} ms")
    print(
        f"{count} skills, {len(failed)} fail the gate, {dict(findings)}, {seconds.total() / count * 1000:.1f} ms each"
    )


if __name__ == "__main__":
    main()
