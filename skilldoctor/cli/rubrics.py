"""skilldoctor rubrics"""

from typing import Any

import click
import msgspec

from skilldoctor.cli import options, output
from skilldoctor.report.terminal import rubrics
from skilldoctor.scoring.rubric import domain_names, load_domain, load_rubric, rubric_names


@click.command("rubrics", epilog=options.examples("rubrics", "rubrics publish", "rubrics ours.yaml"))
@click.argument("name", required=False, metavar="[NAME_OR_FILE]")
@options.as_json
def command(name: str | None, as_json: bool) -> None:
    """List the rubrics and domains, or show one.

    Given a file of your own, it shows the rubric with all that it extends, or else its first mistake.
    """
    if name is None:
        found = {"rubrics": list(map(load_rubric, rubric_names())), "domains": list(map(load_domain, domain_names()))}
        document: dict[str, Any] = msgspec.to_builtins(found)
        shown = rubrics.listing(found["rubrics"], found["domains"])
    else:
        rubric = load_domain(name) if name in domain_names() else load_rubric(name)
        document, shown = msgspec.to_builtins(rubric) | {"hash": rubric.hash}, rubrics.rubric(rubric)
    if as_json:
        output.show_json(document)
    else:
        output.show(*shown)
