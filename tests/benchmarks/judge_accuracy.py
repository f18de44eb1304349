"""How often the local estimator is right about skills whose owners it has never seen.

    python -m tests.benchmarks.judge_accuracy TRIGGERS.jsonl.gz [--recorded RUNS.jsonl.gz] [--seed N]

Needs the `fit` extra. Each fold is estimated by a model fitted afresh on the other four, through the product's code.
"""

import argparse
import json
import random
import statistics
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from scripts.fit_judge import FOLDS, fit_model, folds_by_owner, read_lines, read_skills
from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Estimator, Prediction


class Result(NamedTuple):
    owner: str
    skill: int
    truth: bool
    probability: float
    answer: Prediction


def estimated(estimator, owner, number, entry, siblings, labelled):
    estimates = estimator.estimate([text for text, _ in labelled], entry, [*siblings, *BUILT_INS])
    pairs = zip(labelled, estimates, strict=True)
    return [Result(owner, number, truth, one.probability, one.answer) for (_, truth), one in pairs]


def grouped(results, field):
    groups = defaultdict(list)
    for result in results:
        groups[getattr(result, field)].append(result)
    return list(groups.values())


def share(flags):
    flags = list(flags)
    return sum(flags) / len(flags) if flags else float("nan")


def mean_auc(results):
    areas = []
    for group in grouped(results, "skill"):
        yes, no = ([r.probability for r in group if r.truth is side] for side in (True, False))
        if yes and no:
            areas.append(share((a > b) + (a == b) / 2 for a in yes for b in no))
    return statistics.mean(areas)


def balanced_accuracy(results):
    sides = (True, False)
    return statistics.mean(share((r.probability >= 0.5) is side for r in results if r.truth is side) for side in sides)


def right_when_sure(results):
    return share((r.answer is Prediction.FIRES) is r.truth for r in results if r.answer is not Prediction.UNSURE)


def interval(results, measure):
    """95%, by drawing owners again: one owner's prompts are not independent."""
    owners, chance = grouped(results, "owner"), random.Random(0)
    values = [measure([r for group in chance.choices(owners, k=len(owners)) for r in group]) for _ in range(400)]
    low, *_, high = statistics.quantiles(values, n=40)
    return f"{measure(results):.3f} ({low:.3f} to {high:.3f})"


def report(title, results):
    print(f"\n{title}: {len(results)} prompts, {len(grouped(results, 'owner'))} owners")
    print(f"  mean per-skill AUC  {mean_auc(results):.3f}")
    print(f"  balanced accuracy   {interval(results, balanced_accuracy)}")
    print(f"  right when sure     {interval(results, right_when_sure)}")
    print(f"  share that is sure  {share(r.answer is not Prediction.UNSURE for r in results):.3f}")
    for answer in (Prediction.FIRES, Prediction.QUIET):
        right = [r.truth is (answer is Prediction.FIRES) for r in results if r.answer is answer]
        print(f"  right on {answer:<10} {share(right):.3f} of {len(right)}")


def summarize(title, results):
    answers = ", ".join(f"{answer} {share(r.answer is answer for r in results):.3f}" for answer in Prediction)
    print(f"  {title}: mean estimate {statistics.mean(r.probability for r in results):.2f}; {answers}")


def cross_validate(skills, seed):
    folds, chance = folds_by_owner(skills, seed), random.Random(0)
    among, alone, cut, strange = [], [], [], []
    for fold in range(FOLDS):
        estimator = Estimator(fit_model([skill for skill in skills if folds[skill.owner] != fold]))
        held = [(number, skill) for number, skill in enumerate(skills) if folds[skill.owner] == fold]
        for number, skill in held:
            labelled = [(prompt.query, prompt.should_trigger) for prompt in skill.prompts]
            short = ListingEntry(skill.name, " ".join(skill.description.split()[:4]))
            others = [(p.query, False) for _, other in held if other.owner != skill.owner for p in other.prompts]
            among += estimated(estimator, skill.owner, number, skill.entry, skill.siblings, labelled)
            alone += estimated(estimator, skill.owner, number, skill.entry, [], labelled)
            cut += estimated(estimator, skill.owner, number, short, [], labelled)
            strange += estimated(
                estimator, skill.owner, number, skill.entry, [], chance.sample(others, min(20, len(others)))
            )
    report("With the skill's siblings", among)
    report("With only the built-ins", alone)
    print("\nWith only the built-ins")
    summarize("positives, whole description", [result for result in alone if result.truth])
    summarize("positives, first four words", [result for result in cut if result.truth])
    summarize("other owners' prompts", strange)


def compare_with_recorded(skills, path):
    """Truth is what Claude did on most runs. No owner of a recorded run is in the fit."""
    runs = [(json.loads(line), number) for number, line in read_lines(path)]
    owners = {run["repo"].partition("/")[0] for run, _ in runs}
    estimator = Estimator(fit_model([skill for skill in skills if skill.owner not in owners]))
    results, labels = [], []
    for run, number in runs:
        rows = [row for row in run["results"] if row["runs"]]
        fired = [(row["query"], 2 * row["triggers"] >= row["runs"]) for row in rows]
        entry, owner = ListingEntry(run["name"], run["description"]), run["repo"].partition("/")[0]
        results += estimated(estimator, owner, number, entry, [], fired)
        labels += [float(row["should_trigger"]) for row in rows]
    report(f"Against {len(runs)} recorded runs", results)
    for group in grouped(results, "owner"):
        figures = f"balanced accuracy {balanced_accuracy(group):.2f}, right when sure {right_when_sure(group):.2f}"
        print(f"  {group[0].owner}: {len(group)} prompts, {figures}")
    largest = max(grouped(results, "owner"), key=len)[0].owner
    report(f"The same without {largest}", [result for result in results if result.owner != largest])
    by_label = [result._replace(probability=label) for result, label in zip(results, labels, strict=True)]
    print(f"\nOn all the runs, the authors' own labels reach a balanced accuracy of {balanced_accuracy(by_label):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("triggers", type=Path)
    parser.add_argument("--recorded", type=Path, help="published runs against real models")
    parser.add_argument("--seed", type=int, help="deal the owners into folds another way")
    arguments = parser.parse_args()
    skills = read_skills(arguments.triggers)
    cross_validate(skills, arguments.seed)
    if arguments.recorded:
        compare_with_recorded(skills, arguments.recorded)


if __name__ == "__main__":
    main()
