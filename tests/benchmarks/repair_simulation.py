"""How often the real repair loop is fooled by noise, and how often it sees a true gain.

python -m tests.benchmarks.repair_simulation [--trials 500] [--seed 0]
"""

import argparse
import os
import tempfile
from pathlib import Path

from tests.simulation import simulate

NOISE = [(0.5, 0.05), (0.9, 0.05), (0.5, 0.4)]
CHANGES = [
    *((same, same) for same in NOISE),
    ((0.3, 0.05), (0.9, 0.05)),
    ((0.95, 0.7), (0.95, 0.1)),
    ((0.3, 0.05), (1, 1)),
    ((0.6, 0.7), (1, 1)),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Before | After | Steered rounds | Confirmed | Staged | Mean trials |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        for old, new, steerings in [*((*change, 0) for change in CHANGES), *((same, same, 3) for same in NOISE)]:
            got = simulate(Path(scratch), old, new, options.trials, options.seed, steerings)
            figures = f"{got.confirmed:.1%} | {got.staged:.1%} | {got.mean_calls:.0f}"
            print(f"| {old} | {new} | {steerings} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
