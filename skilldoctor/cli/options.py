"""Arguments and options that several commands share."""

import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.text import decode_saved

Command = TypeVar("Command", bound=Callable[..., Any])

# Enough to notice a reply that is over its own limit in characters.
_MOST_BYTES = 4_000_001


class Amount(click.FloatRange):
    """A range of numbers that refuses `nan`, which fails every comparison and so would switch a cap or a gate off."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail("it has to be a number.", param, ctx) if math.isnan(number) else number


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Combine option decorators into one."""

    def apply(command: Command) -> Command:
        for decorate in reversed(decorators):
            command = decorate(command)
        return command

    return apply


def examples(*lines: str) -> str:
    """A command's help epilog."""
    return "\b\nExamples:\n" + "\n".join(f"  skilldoctor {line}" for line in lines)


PATH = click.Path(path_type=Path, readable=False)
FILE = click.Path(path_type=Path, readable=False, allow_dash=True)

skill = click.argument("skill", type=PATH)
rivals = click.option(
    "--rivals",
    type=click.Choice(["siblings", "repo", "installed"]),
    help="The skills to compete with: those beside it, which is the default, its repository's, or all installed.",
)
base = click.option("--base", metavar="REF", help="Only what changed since this git revision. Exit 1 if it got worse.")
as_json = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda _context, _option, value: value == "json",
    help="How to print the result.",
)
# The two halves of a round trip through any chat model.
chat = together(
    click.option("--export-prompt", is_flag=True, help="Print the prompt for any chat model, and call none."),
    click.option("--answers", type=FILE, metavar="FILE", help="Use a reply to that prompt. - is standard input."),
)


def read_text(file: Path) -> str:
    """The text of a FILE argument."""
    try:
        if str(file) == "-":
            data = sys.stdin.buffer.read(_MOST_BYTES)
        else:
            with file.open("rb") as stream:
                data = stream.read(_MOST_BYTES)
    except OSError as error:
        raise UserError(f"cannot read this file: {describe(error)}", file) from error
    return decode_saved(data, "replace")
