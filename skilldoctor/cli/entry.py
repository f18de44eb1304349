"""Finding the command, and turning whatever ends it into a message and an exit code."""

import difflib
import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from skilldoctor import __version__
from skilldoctor.cli import streams
from skilldoctor.cli.exits import CANNOT_RUN, INTERRUPTED
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.paths import blaming_missing_home, stand_in_for_missing_home, unfinished_marker
from skilldoctor.util.shell import expand_paths

COMMANDS = (
    *("app", "demo", "new", "check", "why", "usage", "prompts", "eval", "fix", "overlap"),
    *("trim", "diff", "accept", "reject", "undo"),
    *("bench", "libraries", "board", "history", "review", "rubrics", "rules", "completion"),
)
# A command that is not here has a module of its own name.
_SHARED_MODULES = {
    "trim": "bench",
    **dict.fromkeys(("diff", "accept", "reject", "undo"), "proposals"),
    **dict.fromkeys(("libraries", "rubrics", "rules", "completion"), "reference"),
}

_EXAMPLES = """\b
Examples:
  skilldoctor demo                 try it on sample skills, with no key
  skilldoctor my-skill             watch a skill while you edit it
  skilldoctor why my-skill         see what the model sees
  skilldoctor usage                find requests that your skills missed
  skilldoctor fix my-skill         stage a better description
  skilldoctor check .              score every skill below this folder

\b
Exit codes: 0 done, 1 a gate failed, 2 could not run or measure, 3 duplicate found."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Importing every command would add 400 ms to `check`.
        module = importlib.import_module(f"skilldoctor.cli.{_SHARED_MODULES.get(cmd_name, cmd_name)}")
        return next(each for each in vars(module).values() if isinstance(each, click.Command) and each.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first not in (*COMMANDS, "-h", "--help", "--version") and not ctx.resilient_parsing:
            if first and first[0] != "-" and not os.path.lexists(first):
                for meant in difflib.get_close_matches(first, COMMANDS, n=1, cutoff=0.7):
                    message = f"There is no command or folder named {first!r}. Did you mean `{meant}`?"
                    raise click.UsageError(message, ctx)
            args = ["app", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands,
    epilog=_EXAMPLES,
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="skilldoctor")
def skilldoctor() -> None:
    """See why an Agent Skill does not fire, measure it, and stage a fix.

    With a PATH, or with nothing, it opens the app on a skill or a folder of skills.
    """


def tune_gc() -> None:
    """Search for cycles seldom: nearly all that we allocate stays in use, and it saves 30 ms of CPU on each start."""
    gc.set_threshold(100_000, 3, 300)


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run the command line as a process of its own, and exit."""
    tune_gc()
    streams.prepare()
    stand_in_for_missing_home()
    # Being told to stop unwinds like Ctrl-C, so that children and scratch folders go too.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _interrupt)
    if args is None and sys.platform == "win32":
        # Click would do this itself, but would also put the values of variables into a prompt that names one.
        args = expand_paths(sys.argv[1:])
    code = run(args)
    gc.freeze()  # Skipping the last collection ends `check` 40 ms sooner.
    sys.exit(code)


def run(args: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit code."""
    log = logging.getLogger("skilldoctor")
    log.addHandler(handler := _Warnings())
    try:
        if os.path.exists(unfinished_marker()):
            from skilldoctor.proposals.transactions import recover

            recover()
        return skilldoctor.main(args, "skilldoctor", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return CANNOT_RUN
    except (click.Abort, KeyboardInterrupt):
        _complain("Stopped.")
        return INTERRUPTED
    except UserError as error:
        _complain(f"error: {blaming_missing_home(error)}")
    except OSError as error:
        _complain(f"error: {blaming_missing_home(UserError(describe(error), error.filename))}")
    except Exception as error:
        if os.environ.get("SKILLDOCTOR_DEBUG"):
            raise
        _complain(f"error: skilldoctor itself failed ({error!r}). SKILLDOCTOR_DEBUG=1 shows where.")
    finally:
        log.removeHandler(handler)
    return CANNOT_RUN


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _complain(f"warning: {record.getMessage()}")


def _complain(message: str) -> None:
    from skilldoctor.cli.output import tell  # It would add 60 ms to `--version` and to shell completion.

    tell(message)


def _interrupt(*_: object) -> None:
    # Raising the real signal lets asyncio cancel its task in good order.
    if signal.getsignal(signal.SIGINT) in (signal.SIG_IGN, signal.SIG_DFL):
        raise KeyboardInterrupt
    signal.raise_signal(signal.SIGINT)
