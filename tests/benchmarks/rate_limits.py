"""What a rate limit costs a run, on a simulated clock.

python -m tests.benchmarks.rate_limits
"""

import itertools

from tests.virtual_time import TokenBucket, run_at_once, send_all


def main():
    print(
        "| Requests a minute | Planned | Most requests for each | Longest time, against the least |\n|---|---|---|---|"
    )
    for per_minute, count in itertools.product((20, 50), (61, 121, 361)):
        sent, slower = [], []
        for latency, says in itertools.product((0.02, 1, 3), ("seconds", "exact", "nothing")):
            server = TokenBucket(per_minute, latency=latency, says=says)
            _, seconds = run_at_once(send_all(server.serve, count))
            sent.append(server.requests / count)
            slower.append(seconds / server.least_seconds(count))
        print(f"| {per_minute} | {count} | {max(sent):.2f} | {max(slower):.2f} |")


if __name__ == "__main__":
    main()
