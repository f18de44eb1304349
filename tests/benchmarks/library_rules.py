"""The errors and warnings across the skills of each folder. With no folder, the time for made-up libraries.

python -m tests.benchmarks.library_rules [FOLDER...]
"""

import contextlib
import sys
import time
from collections import Counter
from pathlib import Path

from skilldoctor.checks.engine import RuleSelection, audit_library
from skilldoctor.skill.load import load_main
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.sources.targets import open_targets
from skilldoctor.util.errors import UserError
from tests.sources.helpers import prose, source


def real(folders):
    totals = Counter()
    for folder in folders:
        skills = []
        with open_targets([folder]) as targets:
            for target in targets:
                with contextlib.suppress(UserError):
                    skills.append(load_main(target.path))
        totals["skills"] += len(skills)
        for found in audit_library(skills, RuleSelection()).findings:
            totals[found.severity.value] += 1
            if found.severity != "note":
                print(found.severity, found.rule, found.message)
    print(dict(totals))


def made_up():
    """Half of every body is the same, which is the hard case for finding copies."""
    for layout in ("/lib/skills/s{}", "/lib/p{}/.claude/skills/s"):
        for size in (2500, 10_000):
            paths = [Path(layout.format(number)) for number in range(size)]
            texts = (source(path.name, prose("template", 7) + prose(str(path), 7)) for path in paths)
            skills = [Skill(path, File("SKILL.md", text.encode())) for path, text in zip(paths, texts, strict=True)]
            start = time.process_time()
            audit_library(skills, RuleSelection())
            print(f"{size:,} skills as {layout}: {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    real(sys.argv[1:]) if sys.argv[1:] else made_up()
