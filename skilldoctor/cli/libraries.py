"""skilldoctor libraries"""

import click

from skilldoctor.bench.funds.scenarios import TIERS, scenarios
from skilldoctor.cli import options, output
from skilldoctor.report.terminal.parts import BLANK, QUIET, grid, line
from skilldoctor.specs.case_sets import libraries
from skilldoctor.util.text import plural


@click.command("libraries", epilog=options.examples("libraries", "bench my-skill --spec funds-basic"))
@options.as_json
def command(as_json: bool) -> None:
    """List the ready-made cases that --spec takes by name."""
    found = [(each.name, each.title, len(each.cases), "deterministic") for each in libraries()]
    found += [(name, title, len(scenarios(name)), "judged") for name, (title, _) in TIERS.items()]
    if as_json:
        keys = ("name", "title", "cases", "graded")
        output.show_json({"libraries": [dict(zip(keys, each, strict=True)) for each in found]})
        return
    table = grid(columns=4, gap=2)
    table.columns[1].justify = "right"
    for name, title, count, graded in found:
        table.add_row(line((name, "bold")), line(plural(count, "case")), line((graded, QUIET)), line(title))
    output.show(table, BLANK, line(("Run one with: skilldoctor bench SKILL --spec NAME", QUIET)))
