"""How often `bench` recommends, and how often its interval covers the truth, on simulated skills.

    python -m tests.benchmarks.bench_simulation [--trials 2000]

Every trial goes through the real runner, graders, interval and verdict. Only the model is simulated.
"""

import argparse
import asyncio
import random

from tests.bench.simulation import COVERAGE_WORLDS, VERDICT_WORLDS, coverage, recommended


async def main(trials):
    print(f"Recommended, with 10 cases and 3 runs ({trials} trials each)")
    for name, world in VERDICT_WORLDS.items():
        print(f"  {await recommended(world, trials, random.Random(name)):6.1%}  {name}", flush=True)
    print("Coverage of the true lift with 3 runs; a plain t-interval's is in brackets")
    for name, world in COVERAGE_WORLDS.items():
        seen = [await coverage(world, cases, trials, random.Random(f"{name}{cases}")) for cases in (5, 30)]
        print("  5 cases {:6.1%} ({:6.1%})  30 cases {:6.1%} ({:6.1%})  ".format(*seen[0], *seen[1]) + name, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    asyncio.run(main(parser.parse_args().trials))
