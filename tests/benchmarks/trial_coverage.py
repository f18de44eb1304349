"""How often the 95% interval of recall holds the true rate, for simulated agents with awkward habits.

python -m tests.benchmarks.trial_coverage
"""

from tests.trial_simulation import HABITS, coverage

RATES = (0.1, 0.33, 0.6, 0.9)


def main():
    print("| Agent | Lowest coverage |\n|---|---|")
    for habit in HABITS:
        print(f"| {habit} | {min(coverage(habit, rate, 500) for rate in RATES):.1%} |")


if __name__ == "__main__":
    main()
