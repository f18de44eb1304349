"""skilldoctor rules"""

import click

from skilldoctor.cli import options, output
from skilldoctor.report import reference
from skilldoctor.report.terminal.parts import GOOD, MARKS, QUIET, grid, line


@click.command("rules", epilog=options.examples("rules", "rules invalid-yaml"))
@click.argument("id", required=False)
@click.option("--format", type=click.Choice(["text", "json", "markdown"]), default="text", help="How to print them.")
def command(id: str | None, format: str) -> None:
    """List the rules, or explain one."""
    rules = [reference.named(id)] if id else reference.ordered()
    if format == "json":
        output.show_json({"rules": [reference.document(rule) for rule in rules]})
    elif format == "markdown":
        output.write(reference.page(rules))
    elif id:
        [rule] = rules
        output.show(
            line((rule.id, "bold"), (f"  {rule.theme}, {reference.traits(rule)}", QUIET), "\n\n", rule.reason),
            line(("→ ", GOOD), rule.help),
            line(("\nFlagged\n", "bold"), reference.example_text(rule.bad)),
            line(("\nNot flagged\n", "bold"), reference.example_text(rule.good)),
        )
    else:
        table = grid(columns=4)
        for rule in rules:
            table.add_row(
                line(MARKS[rule.severity]), line((rule.id, "bold")), line((rule.theme, QUIET)), line(rule.reason)
            )
        output.show(table, line("\n", *(line(mark, f" {severity}  ") for severity, mark in MARKS.items())))
