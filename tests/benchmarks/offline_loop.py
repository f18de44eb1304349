"""The verdicts of `fix --backend local` on real skills, with their authors' prompts and with none.

python tests/benchmarks/offline_loop.py triggers.jsonl.gz [--show VERDICT]
"""

import argparse
import asyncio
import gzip
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from skilldoctor.backends.context import RunContext
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.trigger_phrases import StatementKind
from skilldoctor.matching.trigger_statements import find_statements
from skilldoctor.repair.offline_proposer import propose
from skilldoctor.repair.proposer_input import Observation, ProposerInput, RepairOptions
from skilldoctor.repair.repairer import Repairer
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.errors import UserError


def fix(row, with_prompts, scratch):
    description = row["description"]
    folder = Path(tempfile.mkdtemp(dir=scratch)) / row["name"].replace("/", "-")
    folder.mkdir()
    source = f"---\nname: {json.dumps(row['name'])}\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n"
    (folder / "SKILL.md").write_text(source + row["body"], encoding="utf-8")
    prompts = tuple({each["query"]: Prompt(each["query"], each["should_trigger"]) for each in row["prompts"]}.values())
    decoys = tuple(ListingEntry(other["name"], other["description"]) for other in row["siblings"])
    target = EvalTarget(load(folder), Spec(None, prompts if with_prompts else (), decoys))
    return asyncio.run(Repairer(target, RunContext(), RepairOptions()).run())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--show", help="print the skills that get this verdict")
    options = parser.parse_args()
    with gzip.open(options.data, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLDOCTOR_HOME"] = os.environ["HOME"] = scratch
        for title, with_prompts in (("with prompts", True), ("with none", False)):
            verdicts = Counter()
            for row in rows:
                try:
                    result = fix(row, with_prompts, scratch)
                except UserError:
                    verdicts["refused"] += 1
                    continue
                verdicts[str(result.outcome.verdict)] += 1
                if result.outcome.verdict == options.show:
                    rounds = [each.reason for each in result.outcome.rounds]
                    after = result.proposed.description if result.proposed else rounds
                    print(f"[{title}] {row['name']}: {result.outcome.summary}\n  - {row['description']}\n  + {after}")
            print(f"{title}, {len(rows)} skills: {dict(verdicts.most_common())}")
        skills = [fix(row, False, scratch).skill for row in rows]
        stating = [skill for skill in skills if any(each.kind is StatementKind.USE for each in find_statements(skill))]
        miss = (Observation("A missed prompt", True, 0.0, True),)
        offered = sum(bool(propose(ProposerInput(skill, (), miss))) for skill in stating)
        print(f"given a miss: a candidate for {offered} of the {len(stating)} skills that have trigger statements")


if __name__ == "__main__":
    main()
