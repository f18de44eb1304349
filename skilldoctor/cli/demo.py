"""skilldoctor demo"""

import click

from skilldoctor.cli import options
from skilldoctor.cli.app import open_app
from skilldoctor.sources.demo import sample_skills
from skilldoctor.usage.made_up import write_history


@click.command("demo", epilog=options.examples("demo"))
def command() -> None:
    """Open the app on a scratch copy of sample skills."""
    with sample_skills() as folder:
        open_app([folder], {"backend": "local", "rubric": "default"}, write_history(folder.parent / "history", folder))
