"""skilldoctor completion"""

import click
from click.shell_completion import get_completion_class

from skilldoctor.cli import options, output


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
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell."""
    if completer := get_completion_class(shell):
        output.write(completer(context.find_root().command, {}, "skilldoctor", "_SKILLDOCTOR_COMPLETE").source() + "\n")
