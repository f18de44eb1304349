import json
import math
import re
from itertools import groupby
from statistics import NormalDist, mean, median

import pytest
import yaml

from skilldoctor.specs.graders import Json, Number, grade
from skilldoctor.specs.loading import case_set_path, case_sets

LIBRARIES = case_sets()
CASES = {case.id: case for library in LIBRARIES for case in library.cases}
WRITTEN = {case["id"]: case for library in LIBRARIES for case in yaml.safe_load(library.path.read_bytes())["pass"]}


def marks(case, reply):
    return [grade(assertion, reply).passed for assertion in case.assertions]


def test_five_libraries_of_eight_cases_or_more_go_by_name():
    names = ["blast-alignment", "differential-expression", "drug-interactions", "protein-folding", "variant-calling"]
    assert [library.name for library in LIBRARIES] == names
    assert all(len(library.cases) >= 8 and library.title != library.name for library in LIBRARIES)
    assert [case_set_path(name) for name in names] == [library.path for library in LIBRARIES]
    assert len(CASES) == sum(len(library.cases) for library in LIBRARIES)


@pytest.mark.parametrize("name", ["funds", "../invoice-chaser", "", "*"])
def test_other_names_are_no_library(name):
    assert case_set_path(name) is None


@pytest.mark.parametrize("name", CASES)
def test_right_answers_pass_and_a_wrong_one_an_echo_or_silence_does_not(name):
    case, samples = CASES[name], WRITTEN[name]["samples"]
    assert all(marks(case, samples["right"]))
    assert all(marks(case, samples["reworded"]))
    assert not all(marks(case, samples["wrong"]))
    assert not any(marks(case, case.prompt) + marks(case, ""))
    assert not any(marks(case, "1. Read it.\n2. Work it out.\n3. Check.\n4. Round.\n5. Answer."))


def figures(prompt):
    """The numbers in the question, which is the first paragraph."""
    question = prompt.partition("\n\n")[0]
    return [float(n.replace(",", "")) for n in re.findall(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?", question)]


def rows(prompt):
    """The table under the question."""
    lines = prompt.partition("\n\n")[2].splitlines()
    return [[float(cell) if re.fullmatch(r"-?\d[-\d.e]*", cell) else cell for cell in line.split()] for line in lines]


def reciprocal(_, table):
    best = {query: target for query, target, _ in sorted(table, key=lambda row: row[2])}
    return [{query: hit for query, hit in best.items() if query.startswith("fly") and best[hit] == query}]


def left_aligned(*_):
    reference, start = "GGTCACACACATT", 101
    changed = reference[: 109 - start] + "A" + reference[109 - start + 3 :]
    at = next(i for i in range(len(reference)) if reference[: i + 1] + reference[i + 3 :] == changed)
    return [start + at, reference[at : at + 3], reference[at]]


def phred_likelihoods(given, _):
    logs = [figure for figure in given if figure < 0]
    scaled = [round(-10 * (log - max(logs))) for log in logs]
    return [scaled, sorted(scaled)[1]]


def hard_filtered(_, table):
    def fails(info):
        found = {key: float(value) for key, value in (pair.split("=") for pair in info.split(";"))}
        return found.get("QD", 2) < 2 or found.get("FS", 60) > 60 or found.get("MQ", 40) < 40

    return [[name for name, info in table if fails(info)]]


def transition_ratio(_, table):
    transitions = sum(count for change, count in table if set(change[::2]) in ({"A", "G"}, {"C", "T"}))
    return [transitions / (sum(count for _, count in table) - transitions)]


def inhibitor_classes(_, table):
    limits = {"strong": 5, "moderate": 2, "weak": 1.25, "none": 0}
    return [{name: next(kind for kind in limits if both / alone >= limits[kind]) for name, alone, both in table}]


def stretches(_, table):
    runs = [[at for at, _ in run] for low, run in groupby(enumerate(table[0], 1), lambda pair: pair[1] < 50) if low]
    return [[[run[0], run[-1]] for run in runs if len(run) >= 3]]


def tm_score(given, _):
    length, near, near_by, far, far_by = given[:5]
    scale = 1.24 * (length - 15) ** (1 / 3) - 1.8
    return [(near / (1 + (near_by / scale) ** 2) + far / (1 + (far_by / scale) ** 2)) / length]


def gyration(_, table):
    centre = [mean(axis) for axis in zip(*table, strict=True)]
    return [math.sqrt(mean(math.dist(atom, centre) ** 2 for atom in table))]


def adjusted(_, table):
    ranked = sorted(table[0])
    return [[min(q * len(ranked) / rank for rank, q in enumerate(ranked, 1) if q >= p) for p in table[0]]]


def significant(_, table):
    kept = [(gene, change) for gene, change, _, rate in table if rate != "NA" and rate < 0.05]
    return [[gene for gene, change in kept if sign * change >= 1] for sign in (1, -1)]


# From the figures in the question (f) and the table under it (t), the value of each check.
WORKINGS = {
    "percent-identity": lambda f, t: [100 * mean(a == b for a, b in zip(t[0][1], t[1][1], strict=True))],
    "raw-score": lambda f, t: [f[0] * f[4] + f[1] * f[5] - sum(f[6] + f[7] * gap for gap in f[2:4])],
    "bit-score": lambda f, t: [(f[1] * f[0] - math.log(f[2])) / math.log(2)],
    "e-value": lambda f, t: [f[1] * f[2] * 2 ** -f[0]],
    "query-coverage": lambda f, t: [
        100 * len({at for i in (1, 3, 5) for at in range(int(f[i]), int(f[i + 1]) + 1)}) / f[0]
    ],
    "filter-hits": lambda f, t: [
        [r[0] for r in sorted(t, key=lambda r: -r[4]) if r[1] >= 40 and r[2] >= 100 and r[3] <= 1e-10]
    ],
    "reciprocal-best-hits": reciprocal,
    "minus-strand": lambda f, t: [f[2] - f[3] + 1],
    "allele-fraction": lambda f, t: [100 * f[3] / (f[2] + f[3])],
    "multiallelic-genotype": lambda f, t: [[[t[0][3], *t[0][4].split(",")][int(i)] for i in t[0][-1].split("/")]],
    "phred-quality": lambda f, t: [10 ** (-f[0] / 10)],
    "transition-ratio": transition_ratio,
    "left-align": left_aligned,
    "genotype-quality": phred_likelihoods,
    "hard-filter": hard_filtered,
    "benchmark": lambda f, t: [100 * f[2] / f[1], 100 * f[2] / f[0], 200 * f[2] / (f[0] + f[1])],
    "deletion-to-bed": lambda f, t: [f[0] - 1 + len("G"), f[0] - 1 + len("GATTC")],
    "inhibition-auc": lambda f, t: [100 / (f[0] / (1 + f[2] / f[1]) + 100 - f[0])],
    "induction-auc": lambda f, t: [100 * (1 - 100 / (f[0] * f[1] + 100 - f[0]))],
    "dose-adjustment": lambda f, t: [f[0] * f[1] / f[2]],
    "half-life": lambda f, t: [math.log(2) * f[0] / (f[1] * (1 - f[2] / 100))],
    "washout": lambda f, t: [f[1] * math.log2(f[0] / f[2])],
    "classify-inhibitors": inhibitor_classes,
    "screen-a-list": lambda f, t: [
        sorted(drug for drug, enzyme, _ in t if any(row[2] == f"{effect}:{enzyme}" for row in t))
        for effect in ("inhibits", "induces")
    ],
    "mean-plddt": lambda f, t: [mean(atom[-2] for atom in t if atom[2] == "CA")],
    "low-confidence-stretches": stretches,
    "rmsd": lambda f, t: [math.sqrt(mean(math.dist(row[:3], row[3:]) ** 2 for row in t))],
    "gdt-ts": lambda f, t: [100 * mean(distance <= cutoff for distance in t[0] for cutoff in f[:4])],
    "tm-score": tm_score,
    "domain-pae": lambda f, t: [mean(t[i][j] for i in range(4) for j in range(4) if i // 2 != j // 2)],
    "stability": lambda f, t: [f[2] * f[1] * math.log(f[0] / (100 - f[0]))],
    "radius-of-gyration": gyration,
    "contact-order": lambda f, t: [mean(j - i for i, j in t) / f[0]],
    "log-fold-change": lambda f, t: [math.log2(mean(t[1][1:]) / mean(t[0][1:]))],
    "counts-per-million": lambda f, t: [1e6 * f[0] / (f[1] * f[2])],
    "transcripts-per-million": lambda f, t: [1e6 * t[1][1] / t[1][2] / sum(reads / size for _, reads, size in t)],
    "size-factors": lambda f, t: [median(r[i] / math.sqrt(r[1] * r[2]) for r in t if all(r)) for i in (1, 2)],
    "benjamini-hochberg": adjusted,
    "significant-genes": significant,
    "wald-test": lambda f, t: [f[0] / f[1], 2 * NormalDist().cdf(-f[0] / f[1])],
    "delta-delta-ct": lambda f, t: [2 ** ((t[0][1] - t[0][2]) - (t[1][1] - t[1][2]))],
    "fold-enrichment": lambda f, t: [f[4] / f[2] / (f[3] / f[1])],
}


@pytest.mark.parametrize("name", [name for name, case in WRITTEN.items() if case["basis"] == "computed"])
def test_a_computed_answer_follows_from_its_prompt(name):
    case = CASES[name]
    checks = [assertion.check for assertion in case.assertions if isinstance(assertion.check, Number | Json)]
    for check, value in zip(checks, WORKINGS[name](figures(case.prompt), rows(case.prompt)), strict=True):
        wanted = check.value if isinstance(check, Number) else json.loads(check.equals)
        assert value == (pytest.approx(wanted, abs=check.tolerance) if check.tolerance else wanted)
