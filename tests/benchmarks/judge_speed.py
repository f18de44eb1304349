"""How quickly the local estimator answers: at start-up, after a save, and on text made to be slow.

    python -m tests.benchmarks.judge_speed TRIGGERS.jsonl.gz

Times are CPU time, so other work on the machine disturbs them little.
"""

import argparse
import gzip
import json
import random
import statistics
import time
from pathlib import Path

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Estimator, estimate, explain
from skilldoctor.matching.model import MODEL_FILE, read_model

AWKWARD = [
    " ",
    "\n ",
    "a",
    "a-",
    "(",
    '"',
    " 'a",
    "“",
    "use ",
    "not ",
    "; ",
    ", not",
    "for any ",
    "for a-",
    "翻译",
    "/a",
]


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return (time.process_time() - start) * 1000


def saves(entries, prompts, count):
    chance, first, later, explained = random.Random(0), [], [], []
    for _ in range(10):
        estimator = Estimator(read_model(MODEL_FILE))
        target, *siblings = chance.sample(entries, count + 1)
        asked, rivals = chance.sample(prompts, 40), [*siblings, *BUILT_INS]
        first.append(milliseconds(estimator.estimate, asked, target, rivals))
        for edit in range(5):
            saved = ListingEntry(target.name, f"{target.description} Use when edit{edit} is wanted.")
            later.append(milliseconds(estimator.estimate, asked, saved, rivals))
        estimate(asked[:1], target, rivals)
        explained.append(milliseconds(explain, asked[1], target, rivals))
    print(
        f"40 prompts, {count} rivals: first {statistics.median(first):.0f} ms; after a save "
        f"{statistics.median(later):.1f} ms (slowest {max(later):.1f}); explain {statistics.median(explained):.1f} ms"
    )


def growth(prose):
    for unit in [prose, *AWKWARD]:
        texts = [("x " + unit * (size // len(unit) + 1))[:size] + " x" for size in (250_000, 1_000_000)]
        small, large = (milliseconds(explain, text, ListingEntry("big", text), BUILT_INS) for text in texts)
        print(f"{unit[:12]!r:16} as prompt and description: 250 kB {small:.0f} ms, 1 MB {large:.0f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("triggers", type=Path)
    skills = [json.loads(line) for line in gzip.decompress(parser.parse_args().triggers.read_bytes()).splitlines()]
    listed = [ListingEntry(one["name"], one["description"]) for skill in skills for one in [skill, *skill["siblings"]]]
    prompts = [prompt["query"] for skill in skills for prompt in skill["prompts"]]
    print(f"Model: {MODEL_FILE.stat().st_size / 1000:.0f} kB, read in {milliseconds(read_model, MODEL_FILE):.1f} ms")
    for count in (50, 500):
        saves(list(dict.fromkeys(listed)), prompts, count)
    growth(" ".join(skill["body"] for skill in skills))


if __name__ == "__main__":
    main()
