"""The verdicts of `fix --backend local` on real skills, as published and with the description cut to 3 to 8 words.

python tests/benchmarks/keyless_loop.py triggers.jsonl.gz [--show VERDICT] [--half 0|1] [--instead TEXT]

The halves are by owner, so that rules worked out on one can be measured on the other.
"""

import argparse
import asyncio
import gzip
import hashlib
import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from keyless_proposals import cut

from skilldoctor.errors import UserError
from skilldoctor.evals.meter import Meter
from skilldoctor.evals.specs import Prompt, Spec
from skilldoctor.evals.subject import Subject
from skilldoctor.hosts.listing import Entry
from skilldoctor.repair.loop import repair
from skilldoctor.skill.load import load


def fix(row, description, scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch)) / row["name"].replace("/", "-")
    folder.mkdir()
    source = f"---\nname: {json.dumps(row['name'])}\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n"
    (folder / "SKILL.md").write_text(source + row["body"], encoding="utf-8")
    prompts = tuple({each["query"]: Prompt(each["query"], each["should_trigger"]) for each in row["prompts"]}.values())
    decoys = tuple(Entry(other["name"], other["description"]) for other in row["siblings"])
    return asyncio.run(repair(Subject(load(folder), Spec(None, prompts, decoys)), Meter()))


def half_of(row):
    return hashlib.sha256(row["repo"].split("/")[0].lower().encode()).digest()[0] % 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--show", help="print the skills that get this verdict")
    parser.add_argument("--half", type=int, choices=(0, 1), help="only the skills of half the owners")
    parser.add_argument("--instead", help='replace each description by this, and do not cut it: "Helps with stuff."')
    options = parser.parse_args()
    with gzip.open(options.data, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    rows = [row for row in rows if options.half in (None, half_of(row))]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLDOCTOR_HOME"] = os.environ["HOME"] = scratch
        for title, shorten in (("as published", False), ("cut down", True)):
            verdicts = Counter()
            for row in rows:
                short = options.instead or cut(row["description"], random.Random(row["name"]).randint(3, 8))
                description = short if shorten else row["description"]
                try:
                    result = fix(row, description, scratch)
                except UserError:
                    verdicts["refused"] += 1
                    continue
                verdicts[str(result.outcome.verdict)] += 1
                if result.outcome.verdict == options.show:
                    after = (
                        result.proposed.description if result.proposed else [r.reason for r in result.outcome.rounds]
                    )
                    print(f"[{title}] {row['name']}: {result.outcome.summary}\n  - {description}\n  + {after}")
            print(f"{title}, {len(rows)} skills: {dict(verdicts.most_common())}")


if __name__ == "__main__":
    main()
