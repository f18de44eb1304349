"""The ranking and the speed of `overlap`, what `eval --base` catches offline, and joint repair in simulation.

python -m tests.benchmarks.library TRIGGERS.jsonl.gz [TRIALS]
"""

import gzip
import json
import os
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from skilldoctor.backends.context import RunContext
from skilldoctor.matching.clauses import sentences
from skilldoctor.skill.snapshot import Skill
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers.overlap import find_overlaps
from skilldoctor.triggers.regressions import RegressionTest
from skilldoctor.triggers.target import EvalTarget
from tests.library import TwoThieves, simulate

CHANGES = {
    "cut to four words": lambda text: " ".join(text.split()[:4]),
    "reordered": lambda text: " ".join(reversed(sentences(text))),
    "lengthened": lambda text: f"{text} It explains each step, and says so when something is missing.",
}


def skill(name, description, body=""):
    return Skill.from_texts(
        name, {"SKILL.md": f"---\nname: {name}\ndescription: {json.dumps(description)}\n---\n{body}"}
    )


def names(name, text):
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)


def ranking(rows, with_body):
    hits = []
    for row in rows:
        siblings = [each for each in row["siblings"] if each["name"] != row["name"]]
        if named := {each["name"] for each in siblings if names(each["name"], row["description"])}:
            kept = [each for each in sentences(row["description"]) if not any(names(name, each) for name in named)]
            skills = [
                skill(row["name"], " ".join(kept), row["body"] * with_body),
                *(skill(s["name"], s["description"]) for s in siblings),
            ]
            pairs = [pair.names for pair in find_overlaps(list(map(EvalTarget, skills))) if row["name"] in pair.names]
            hits.append(any(named.intersection(pair) for pair in pairs[:3]))
    print(f"A named sibling is among the first three overlaps, {with_body=}: {sum(hits)} of {len(hits)}")


def regressions(rows):
    for title, change in CHANGES.items():
        failed = []
        for row in rows:
            prompts = tuple(dict.fromkeys(Prompt(each["query"], each["should_trigger"]) for each in row["prompts"]))
            siblings = tuple(skill(each["name"], each["description"]) for each in row["siblings"])
            target = EvalTarget(skill(row["name"], change(row["description"])), Spec(prompts=prompts), siblings)
            earlier = {str(target.skill.path): EvalTarget(skill(row["name"], row["description"])).entry}
            failed.append(any(each.worse for each in RegressionTest([target], earlier, RunContext()).estimated()))
        print(f"{title}: fails {sum(failed)} of {len(failed)}")


def scaling(rows):
    texts = list({each["description"]: None for row in rows for each in (row, *row["siblings"])})
    parts, chance = [part for text in texts for part in sentences(text)], random.Random(0)
    for count in (100, 1000, 10_000):
        made = (f"{texts[n % len(texts)]} {chance.choice(parts)}" for n in range(count))
        targets = [EvalTarget(skill(f"skill-{n}", text)) for n, text in enumerate(made)]
        started = time.perf_counter()
        find_overlaps(targets)
        print(f"Overlap of {count} skills: {time.perf_counter() - started:.2f} s")


def joint_repair(folder, trials):
    for old, new, together in ((0.6, 0.6, True), (0.3, 0.3, True), (0.7, 0.05, True), (0.7, 0.05, False)):
        found = simulate(folder, old, new, trials, together=together)
        confirmed = sum(verdict == "confirmed" for verdict, _, _ in found) / trials
        only_thief = sum(changed == ["cakes"] for _, changed, _ in found) / trials
        calls = statistics.fmean(calls for _, _, calls in found)
        how = "together" if together else "one by one"
        print(f"Theft {old} → {new}, {how}: {confirmed:.1%} confirmed, {only_thief:.1%} thief only, {calls:.0f} calls")
    for old, new in ((0.6, 0.6), (0.95, 0.05)):
        confirmed = sum(each[0] == "confirmed" for each in simulate(folder, old, new, trials, agent=TwoThieves))
        print(f"Two thieves, {old} → {new}: {confirmed / trials:.1%} confirmed")


with tempfile.TemporaryDirectory() as scratch, gzip.open(sys.argv[1]) as lines:
    os.environ["SKILLDOCTOR_HOME"] = scratch
    data = list(map(json.loads, lines))
    ranking(data, with_body=False)
    ranking(data, with_body=True)
    regressions(data)
    scaling(data)
    joint_repair(Path(scratch), int(sys.argv[2]) if sys.argv[2:] else 300)
