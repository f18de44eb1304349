"""A paired run as one HTML page that needs nothing else."""

from skilldoctor.bench.cases import Arm
from skilldoctor.bench.funds import depth
from skilldoctor.bench.lift import points
from skilldoctor.bench.result import WEIGHTS, BenchResult
from skilldoctor.report import bench
from skilldoctor.report.html.environment import render
from skilldoctor.report.terminal.parts import run_cost


def page(result: BenchResult) -> str:
    spent = run_cost(result.cost).plain if result.cost.model else ""
    return render(
        "bench.html", result=result, spent=spent, Arm=Arm, weights=WEIGHTS, words=bench, depth=depth, points=points
    )
