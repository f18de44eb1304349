"""What the keyless proposer offers for real skills, as they are and with the description cut to its first words.

    python tests/benchmarks/keyless_proposals.py triggers.jsonl.gz [--show 30] [--seed 1] [--whole] [--no-spec]

The shares say how often it answers. Whether the answers are good is decided by reading them.
"""

import argparse
import gzip
import json
import random
import statistics

from skilldoctor.hosts.builtins import BUILT_INS
from skilldoctor.hosts.listing import Entry
from skilldoctor.matching.judge import Answer, estimate
from skilldoctor.repair.evidence import Evidence, Observation
from skilldoctor.repair.keyless import is_thin, propose
from skilldoctor.skill.snapshot import Skill


def cut(description, count):
    """Chinese and Japanese have no spaces to count, so no word is longer than twelve characters on average."""
    start = " ".join(description.split()[:count])
    return start if start.isascii() else start[: count * 12]


def observe(row, description, prompts, rivals):
    estimates = estimate([prompt["query"] for prompt in prompts], Entry(row["name"], description), rivals)
    return tuple(
        Observation(
            prompt["query"],
            prompt["should_trigger"],
            result.probability,
            result.answer is (Answer.QUIET if prompt["should_trigger"] else Answer.FIRES),
        )
        for prompt, result in zip(prompts, estimates, strict=True)
    )


def accuracy(observations):
    return statistics.fmean((o.rate >= 0.5) == o.should_trigger for o in observations)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--show", type=int, default=0, help="print this many proposals")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--whole", action="store_true", help="leave the descriptions as their authors wrote them")
    parser.add_argument("--no-spec", action="store_true", help="give the proposer no prompts")
    options = parser.parse_args()
    with gzip.open(options.data, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    chance = random.Random(options.seed)
    chance.shuffle(rows)

    thin, lengths, held_out = 0, [], []
    for row in rows:
        description = row["description"] if options.whole else cut(row["description"], chance.randint(3, 8))
        source = f"---\nname: {row['name']}\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n"
        skill = Skill.from_texts(row["name"], {"SKILL.md": source + row["body"]})
        rivals = (*(Entry(other["name"], other["description"]) for other in row["siblings"]), *BUILT_INS)
        prompts = chance.sample(row["prompts"], len(row["prompts"]))
        split = len(prompts) * 3 // 5
        observations = () if options.no_spec else observe(row, description, prompts[:split], rivals)
        thin += is_thin(skill)
        candidates = propose(Evidence(skill, rivals, observations))
        if not candidates:
            continue
        best = candidates[0].description
        lengths.append(len(best))
        texts = (description, best, row["description"])
        held_out.append([accuracy(observe(row, text, prompts[split:], rivals)) for text in texts])
        if len(lengths) <= options.show:
            print(f"{row['name']}\n  - {description}\n  + {best}")

    print(f"\n{len(rows)} skills, {thin} thin, {len(lengths)} with a candidate ({len(lengths) / len(rows):.0%})")
    if lengths:
        before, after, original = (statistics.fmean(column) for column in zip(*held_out, strict=True))
        print(f"length: median {statistics.median(lengths):.0f}, longest {max(lengths)}")
        print(f"estimated held-out accuracy: {before:.2f} before, {after:.2f} after, {original:.2f} as published")


if __name__ == "__main__":
    main()
