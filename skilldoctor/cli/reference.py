"""The commands that print what comes with skilldoctor: rules, rubrics, libraries and completion."""

import difflib

import click
import msgspec
from click.shell_completion import get_completion_class

from skilldoctor.bench.funds import TIERS, scenarios
from skilldoctor.checks.registry import all_rules
from skilldoctor.cli import options, output
from skilldoctor.report.json import documents
from skilldoctor.report.markdown.rules import rules_markdown
from skilldoctor.report.terminal import reference
from skilldoctor.scoring.rubric import domain_names, load_domain, load_rubric, rubric_names
from skilldoctor.specs.loading import case_sets
from skilldoctor.util.errors import UserError


@click.command("rules", epilog=options.examples("rules", "rules invalid-yaml"))
@click.argument("id", required=False)
@click.option("--format", type=click.Choice(["text", "json", "markdown"]), default="text", help="How to print them.")
def rules_command(id: str | None, format: str) -> None:
    """List the rules, or explain one."""
    known = all_rules()
    if id and id not in known:
        close = difflib.get_close_matches(id, known, n=3, cutoff=0.5)
        raise UserError(f"there is no rule named {id}" + (f". Did you mean {' or '.join(close)}?" if close else ""))
    rules = [known[id]] if id else sorted(known.values(), key=lambda rule: (rule.theme, rule.severity.rank, rule.id))
    if format == "json":
        output.show_json({"rules": list(map(documents.rule, rules))})
    elif format == "markdown":
        output.write(rules_markdown(rules))
    else:
        output.show(*(reference.rule_detail(known[id]) if id else reference.rule_list(rules)))


@click.command("rubrics", epilog=options.examples("rubrics", "rubrics publish", "rubrics ours.yaml"))
@click.argument("name", required=False, metavar="[NAME_OR_FILE]")
@options.as_json
def rubrics_command(name: str | None, as_json: bool) -> None:
    """List the rubrics and domains, or show one.

    Given a file of your own, it shows the rubric with all that it extends, or else its first mistake.
    """
    if name is None:
        rubrics, domains = list(map(load_rubric, rubric_names())), list(map(load_domain, domain_names()))
        document = msgspec.to_builtins({"rubrics": rubrics, "domains": domains})
        output.show_result(as_json, document, *reference.rubric_list(rubrics, domains))
    else:
        rubric = load_domain(name) if name in domain_names() else load_rubric(name)
        document = msgspec.to_builtins(rubric) | {"hash": rubric.hash}
        output.show_result(as_json, document, *reference.rubric_detail(rubric))


@click.command("libraries", epilog=options.examples("libraries", "bench my-skill --spec funds-basic"))
@options.as_json
def libraries_command(as_json: bool) -> None:
    """List the ready-made cases that --spec takes by name."""
    found = [(each.name, each.title, len(each.cases), "deterministic") for each in case_sets()]
    found += [(name, title, len(scenarios(name)), "judged") for name, (title, _) in TIERS.items()]
    listed = [dict(zip(("name", "title", "cases", "graded"), each, strict=True)) for each in found]
    output.show_result(as_json, {"libraries": listed}, *reference.case_set_list(found))


@click.command(
    "completion",
    epilog=options.examples(
        "completion bash >> ~/.bashrc",
        "completion zsh >> ~/.zshrc",
        "completion fish > ~/.config/fish/completions/skilldoctor.fish",
    ),
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell."""
    if completer := get_completion_class(shell):
        output.write(completer(context.find_root().command, {}, "skilldoctor", "_SKILLDOCTOR_COMPLETE").source() + "\n")
