"""What the keyless trim removes from real skills, and whether the guard of model rewrites can be fooled.

    python -m tests.benchmarks.bench_trim CORPUS [--show]

Each skill is trimmed with no model. Then one word of strictness in it is changed, which the guard has to refuse.
"""

import argparse
import difflib
import random
import re
from collections import Counter
from pathlib import Path

from skilldoctor.repair.trim import guard
from skilldoctor.repair.trim.lossless import trim_losslessly
from skilldoctor.repair.trim.rewriting import MaskedBody
from skilldoctor.skill.load import load_main
from skilldoctor.util.errors import UserError

SWAPS = {"should": "must", "must": "should", "never": "rarely", "always": "", "may": "must", "optionally": ""}
SWAPS |= {"only": "", "not": "", "usually": "always", "unless": "if", "before": "after", "can": "will"}
SWAPPED = re.compile(rf"(?<= )({'|'.join(SWAPS)})(?= )")


def main(corpus, show):
    seen, rng = Counter(), random.Random(0)
    for path in sorted(corpus.rglob("SKILL.md")):
        try:
            skill = load_main(path)
        except UserError:
            continue
        old, trimmed = skill.main, trim_losslessly(skill.main)
        new = skill.with_source(trimmed.data)
        seen.update(["skills", *(f"skills with a {what}" for what in trimmed.removed)])
        if trimmed.removed and (breaches := [b for b in guard.violations(skill, new) if "drops the heading" not in b]):
            seen["keyless trims that the guard would refuse"] += 1
            print(path, breaches)
        if show and set(trimmed.removed) - {"spare blank line"}:
            print(*difflib.unified_diff(old.lines, new.main.lines, str(path), lineterm=""), sep="\n")
        draft = MaskedBody.of(old)
        if draft.restore(draft.body) != old.data:
            seen["bodies that do not come back whole from a draft"] += 1
            print(path, "does not come back whole")
        seen["skills whose language allows no rewrite"] += not guard.is_checkable(old)
        if words := list(SWAPPED.finditer(draft.body)):
            word = rng.choice(words)
            changed = draft.restore(draft.body[: word.start()] + SWAPS[word[0]] + draft.body[word.end() :])
            seen["changes of strictness"] += 1
            if not guard.violations(skill, skill.with_source(changed)):
                seen["changes of strictness that got past the guard"] += 1
                print(path, "got past:", repr(draft.body[max(0, word.start() - 60) : word.end() + 40]))
    for what, count in sorted(seen.items()):
        print(f"{count:6,}  {what}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--show", action="store_true", help="Print every removal that is more than blank lines.")
    arguments = parser.parse_args()
    main(arguments.corpus, arguments.show)
