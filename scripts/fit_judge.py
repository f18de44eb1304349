"""Fit the local estimator and write the model that ships with skilldoctor.

    pip install -e '.[fit]'
    python scripts/fit_judge.py path/to/triggers.jsonl.gz

The same data always gives the same file. docs/architecture.md describes the data, and docs/figures.md the method.
"""

import argparse
import gzip
import math
import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from skilldoctor.hosts.claude_code import BUILT_INS
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Estimator, Matchup
from skilldoctor.matching.features import ceiling, features, word_features
from skilldoctor.matching.model import FORMAT, MODEL_FILE, EstimatorModel
from skilldoctor.matching.tokens import stem_set, terms
from skilldoctor.util.atomic import write_atomically
from skilldoctor.util.errors import UserError, describe

Array = NDArray[np.float64]

FOLDS = 5
# A word is shipped only if this many owners use it, so the model holds nobody's own names or wording.
RARITY_OWNERS, HABIT_OWNERS = 2, 4
# Other owners' prompts, as easy negatives: the authors' own are nearly all near misses.
STRANGERS, STRANGER_WEIGHT = 5, 0.2
FEATURE_PENALTY, HABIT_PENALTY = 10.0, 100.0
# Labels say what an author meant, not what a greedy description would take, so the data cannot teach this weight.
LEAST_WEIGHT = {"+catch-all": 2.0}
# A little above the 90% that "sure" promises, since new owners differ from those seen.
SURE = 0.91


class LabelledPrompt(msgspec.Struct):
    """A prompt with its author's label."""

    query: str
    should_trigger: bool


class LabelledSkill(msgspec.Struct):
    """One line of the training data."""

    repo: str
    name: str
    description: str
    body: str
    siblings: list[ListingEntry]
    prompts: list[LabelledPrompt]

    @property
    def owner(self) -> str:
        return self.repo.partition("/")[0]

    @property
    def entry(self) -> ListingEntry:
        return ListingEntry(self.name, self.description)


@dataclass(frozen=True)
class TrainingExample:
    """One row of the regression."""

    matchup: Matchup
    owner: str
    label: bool
    weight: float
    # False for what was added to the authors' data.
    real: bool


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if path.suffix == ".gz" else data
    except OSError as error:
        raise UserError(describe(error), path) from error
    except (EOFError, zlib.error) as error:
        raise UserError("the compressed data is damaged or cut short", path) from error
    return ((number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip())


def read_skills(path: Path) -> list[LabelledSkill]:
    skills = []
    for number, line in read_lines(path):
        try:
            skills.append(msgspec.json.decode(line, type=LabelledSkill))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UserError(str(error), path, number) from error
    if len({skill.owner for skill in skills if len({p.should_trigger for p in skill.prompts}) == 2}) < FOLDS:
        raise UserError(f"needs skills with both kinds of prompt from at least {FOLDS} owners", path)
    return skills


def folds_by_owner(skills: Sequence[LabelledSkill], seed: int | None = None) -> dict[str, int]:
    """Each owner's fold. In turn they join the smallest: the largest owner first, or in the order of a seed."""
    counts = sorted(Counter(skill.owner for skill in skills).items(), key=lambda item: (-item[1], item[0]))
    if seed is not None:
        random.Random(seed).shuffle(counts)
    sizes, folds = [0] * FOLDS, {}
    for owner, count in counts:
        folds[owner] = sizes.index(min(sizes))
        sizes[folds[owner]] += count
    return folds


def fit_model(skills: Sequence[LabelledSkill]) -> EstimatorModel:
    """Fit a model on these skills and nothing else, so a benchmark can call this once a fold."""
    rarity = word_rarity(skills)
    examples = list(_examples(skills, Estimator(EstimatorModel(FORMAT, "", (1.0, 1.0), {}, {}, rarity))))
    table = _Table(examples)

    # The thresholds are set on owners that the weights have not seen.
    folds = folds_by_owner(skills)
    fold = np.array([folds[example.owner] for example in examples])
    unseen = np.zeros(len(examples))
    for held in range(FOLDS):
        unseen[fold == held] = table.chances(table.solve(fold != held))[fold == held]
    real = np.array([example.real for example in examples])
    crowded = np.array([example.matchup.crowding > 0 for example in examples])
    alone, among = (sure_from(unseen[rows], table.labels[rows]) for rows in (real & ~crowded, real & crowded))

    solved = [round(float(value), 3) + 0.0 for value in table.solve(np.full(len(examples), True))]
    count = len(table.names)
    owners = ", ".join(sorted(folds, key=str.casefold))
    return EstimatorModel(
        format=FORMAT,
        credit=f"Fitted on public skills, and prompts labelled by their authors, from these GitHub owners: {owners}",
        sure_from=(alone, among),
        weights={name: (solved[at], solved[count + at]) for at, name in enumerate(table.names)},
        habits={word: value for word, value in zip(table.words, solved[2 * count :], strict=True) if value},
        rarity=rarity,
    )


def word_rarity(skills: Sequence[LabelledSkill]) -> dict[str, float]:
    """Inverse document frequency on a scale of 0 to 1. A prolific owner's texts count for less."""
    groups: dict[tuple[str, str], set[str]] = defaultdict(set)
    for skill in skills:
        groups[skill.owner, "entries"].update(entry.line for entry in [skill.entry, *skill.siblings])
        groups[skill.owner, "prompts"].update(prompt.query for prompt in skill.prompts)
        groups[skill.owner, "bodies"].update(skill.body.split("\n\n")[:60])
    frequency: dict[str, float] = defaultdict(float)
    owners: dict[str, set[str]] = defaultdict(set)
    total = 0.0
    for (owner, kind), texts in groups.items():
        weight = math.sqrt(50 / max(50, len(texts))) / (2 if kind == "bodies" else 1)
        total += weight * len(texts)
        for stem, count in Counter(stem for text in texts for stem in _every_stem(text)).items():
            frequency[stem] += weight * count
            owners[stem].add(owner)
    shared = sorted(stem for stem in frequency if len(owners[stem]) >= RARITY_OWNERS)
    rarity = {stem: round(math.log(total / (frequency[stem] + 1)) / math.log(total / 2), 2) for stem in shared}
    return {stem: max(0.05, value) for stem, value in rarity.items() if value < 1}


def sure_from(chances: Array, labels: Array) -> float:
    """The lowest confidence at which answers are right often enough. Above 0.9 there would be hardly any."""
    confidence, right = np.maximum(chances, 1 - chances), (chances >= 0.5) == labels
    for percent in range(60, 90):
        sure = confidence >= percent / 100
        if sure.any() and right[sure].mean() >= SURE:
            return percent / 100
    return 0.9


@cache
def _every_stem(text: str) -> frozenset[str]:
    """The estimator reads through the glossary, and `similarity.rarity` is also asked about text that was not."""
    return stem_set(text) if text.isascii() else stem_set(text) | {token.stem for token in terms(text)}


def _examples(skills: Sequence[LabelledSkill], reader: Estimator) -> Iterator[TrainingExample]:
    """Each prompt alone, among all of the skill's siblings, and among a few of them."""
    chance = random.Random(0)
    counts = Counter(prompt.should_trigger for skill in skills for prompt in skill.prompts)
    balance = {label: counts.total() / (2 * count) for label, count in counts.items()}
    for skill in skills:
        others = [prompt.query for other in skills if other.owner != skill.owner for prompt in other.prompts]
        strangers = chance.sample(others, min(STRANGERS, len(others)))
        few = chance.sample(skill.siblings, min(chance.randint(1, 5), len(skill.siblings)))
        for siblings, weight, real in (([], 1.0, True), (skill.siblings, 1.0, True), (few, 0.25, False)):
            rivals = [*siblings, *BUILT_INS]
            matchups = reader.matchups([prompt.query for prompt in skill.prompts], skill.entry, rivals)
            for matchup, prompt in zip(matchups, skill.prompts, strict=True):
                yield TrainingExample(
                    matchup, skill.owner, prompt.should_trigger, weight * balance[prompt.should_trigger], real
                )
            for matchup in reader.matchups(strangers, skill.entry, rivals):
                yield TrainingExample(matchup, skill.owner, False, weight * STRANGER_WEIGHT, False)


class _Table:
    """Examples as a matrix: each feature weighted for a skill alone, then each among rivals, then the habits."""

    def __init__(self, examples: Sequence[TrainingExample]) -> None:
        matchups = [example.matchup for example in examples]
        rows = [features(matchup.prompt, matchup.own, matchup.rivals) for matchup in matchups]
        self.names = list(rows[0])
        self.labels = np.array([float(example.label) for example in examples])
        self._weights = np.array([example.weight for example in examples])
        self._ceiling = np.array([ceiling(matchup.prompt, matchup.own) for matchup in matchups])

        values = np.array([list(row.values()) for row in rows], dtype=float)
        crowding = np.array([[matchup.crowding] for matchup in matchups])
        self.words, words = _habit_columns(examples)
        dense = sparse.csr_array(np.hstack([values * (1 - crowding), values * crowding]))
        self._matrix = sparse.hstack([dense, words], format="csr")
        # Scaled by spread, so that a feature's units do not decide how hard it is held back.
        penalty = FEATURE_PENALTY * values.var(axis=0) + 0.01
        self._penalty = np.concatenate([penalty, penalty, np.full(len(self.words), HABIT_PENALTY)])
        self._bounds = np.array([_bounds(name) for name in self.names] * 2 + [(-np.inf, np.inf)] * len(self.words))

    def solve(self, rows: NDArray[np.bool_]) -> Array:
        """Ridge logistic regression, with every weight held to its feature's sign."""
        labels, weights = self.labels[rows], self._weights[rows]
        # The search runs in units in which all weights curve alike, where it needs far fewer steps.
        unit = 1 / np.sqrt(self._matrix[rows].power(2).T @ weights / 4 + self._penalty)
        matrix, penalty = (self._matrix[rows] * unit).tocsr(), self._penalty * unit**2

        def loss(guess: Array) -> tuple[float, Array]:
            odds = matrix @ guess
            value = weights @ (np.logaddexp(0, odds) - labels * odds) + penalty @ guess**2 / 2
            return value, matrix.T @ (weights * (special.expit(odds) - labels)) + penalty * guess

        options = {"ftol": 1e-14, "gtol": 1e-6, "maxcor": 30}
        bounds = self._bounds / unit[:, None]
        found = optimize.minimize(loss, 0 * unit, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return np.asarray(found.x * unit)

    def chances(self, solved: Array) -> Array:
        return np.asarray(np.minimum(special.expit(self._matrix @ solved), self._ceiling))


def _bounds(name: str) -> tuple[float, float]:
    return LEAST_WEIGHT.get(name, 0.0) if name[0] == "+" else -np.inf, 0.0 if name[0] == "-" else np.inf


def _habit_columns(examples: Sequence[TrainingExample]) -> tuple[list[str], sparse.csr_array]:
    rows = [word_features(example.matchup.prompt) for example in examples]
    owners: dict[str, set[str]] = defaultdict(set)
    for example, row in zip(examples, rows, strict=True):
        for word in row if example.real else ():
            owners[word].add(example.owner)
    column = {word: at for at, word in enumerate(sorted(w for w in owners if len(owners[w]) >= HABIT_OWNERS))}
    cells = [(at, column[word], value) for at, row in enumerate(rows) for word, value in row.items() if word in column]
    down, across, values = np.array(cells).reshape(-1, 3).T
    return list(column), sparse.csr_array((values, (down.astype(int), across.astype(int))), (len(rows), len(column)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the local estimator and write its model.")
    parser.add_argument("data", type=Path, help="skills with labelled prompts, as JSON lines")
    parser.add_argument("--output", type=Path, default=MODEL_FILE, help="default: the shipped model")
    arguments = parser.parse_args()
    try:
        encoded = msgspec.json.encode(fit_model(read_skills(arguments.data)))
        write_atomically(arguments.output, msgspec.json.format(encoded, indent=1) + b"\n")
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
