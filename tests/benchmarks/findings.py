"""Count the findings on real skills, time the rules, and draw errors and warnings to be judged by reading.

python tests/benchmarks/findings.py FOLDER... [--sample 100 --seed 1] [--rule ID] [--no-security]
"""

import argparse
import random
import sys
import time
from collections import Counter
from pathlib import Path

from skilldoctor.checks.engine import RuleSelection, audit
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import SECURITY, skill_rules
from skilldoctor.skill.discovery import find_skills
from skilldoctor.skill.load import load
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import printable


def audit_all(folders, left_out=()):
    selection = RuleSelection(themes=frozenset(rule.theme for rule in skill_rules().values()).difference(left_out))
    rows, skills, seconds = [], 0, 0.0
    for path in (path for folder in folders for path in find_skills(folder)):
        try:
            skill = load(path)
        except UserError as error:
            print(error, file=sys.stderr)
            continue
        started = time.process_time()
        findings = audit(skill, selection).findings
        seconds, skills = seconds + time.process_time() - started, skills + 1
        rows += [(path, finding, source(skill, finding)) for finding in findings]
    print(f"{skills} skills, {1000 * seconds / skills:.1f} ms of CPU each")
    return rows


def source(skill, finding):
    file = skill.by_path.get(finding.file)
    if not file or not finding.line or not (finding.columns or file is not skill.main):
        return ""
    start = max(0, (finding.columns or (0, 0))[0] - 110)
    return file.lines[finding.line - 1][start : start + 220].strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rule", action="append", help="draw from this rule alone, notes included")
    parser.add_argument("--no-security", action="store_true")
    options = parser.parse_args()
    rows = audit_all(options.folders, [SECURITY] * options.no_security)
    for (severity, rule), count in sorted(Counter((found.severity, found.rule) for _, found, _ in rows).items()):
        print(f"{count:6} {severity:8} {rule}")
    pool = [r for r in rows if (r[1].rule in options.rule if options.rule else r[1].severity is not Severity.NOTE)]
    drawn = random.Random(options.seed).sample(pool, min(options.sample, len(pool)))
    for path, found, line in sorted(drawn, key=lambda row: (row[1].rule, row[0])):
        print(printable(f"{found.rule} {path}/{found.place}: {found.message}\n    {line}".rstrip()))


if __name__ == "__main__":
    main()
