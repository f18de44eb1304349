"""Running a job that may call a model: its options, its plan, and the user's consent to spend."""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from skilldoctor.backends.choice import BACKENDS
from skilldoctor.backends.context import RunContext, open_context
from skilldoctor.cli import options, output
from skilldoctor.cli.options import Command
from skilldoctor.config import Settings, load_settings
from skilldoctor.hosts.claude_code import HOST
from skilldoctor.jobs.job import Job, Result
from skilldoctor.repair.result import RepairStopped
from skilldoctor.report.json import documents
from skilldoctor.report.terminal import parts
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class Spending:
    """The flags of `model_options` and `trial_options`."""

    as_json: bool = False
    backend: str | None = None
    model: str | None = None
    provider: str | None = None
    plan: bool = False
    yes: bool = False
    max_cost: float | None = None
    max_calls: int | None = None
    spec: str | None = None
    runs: int | None = None
    steps: int | None = None
    tools: str | None = None
    rivals: str | None = None
    concurrency: int | None = None
    writer_model: str | None = None
    no_cache: bool = False
    batch: bool = False

    def settings(self, near: Path, spec_model: str | None = None, **more: Any) -> Settings:
        """The settings, with these flags."""
        flags = {name: value for name, value in vars(self).items() if name in Settings.__struct_fields__}
        return load_settings(near, flags | more, spec_model)

    def context(self, near: Path, spec_model: str | None = None) -> RunContext:
        return open_context(
            self.settings(near, spec_model), steps=self.steps, cache=not self.no_cache, batch=self.batch
        )

    def run(self, job: Job[Result]) -> Result:
        """Show the plan, get consent and run the job. With --plan this ends the command instead."""
        plan = job.plan()
        if self.plan:
            if self.as_json:
                output.show_json(documents.plan(plan))
            else:
                output.show(parts.plan(plan))
            raise click.exceptions.Exit()
        if plan.calls:
            output.show(parts.plan(plan), to=sys.stderr)
            self._require_consent()
        try:
            with output.progress() as listen:
                return asyncio.run(job.run(listen))
        except (UserError, KeyboardInterrupt) as error:
            # A stopped repair shows its cost beside its best candidate.
            if job.context.cost().calls and not isinstance(error, RepairStopped):
                output.show(parts.run_cost(job.context.cost()), to=sys.stderr)
            raise

    @property
    def can_consent(self) -> bool:
        """Whether a flag has agreed to spending, or there is somebody to ask."""
        return self.yes or output.can_ask() or self.max_cost is not None or self.max_calls is not None

    def _require_consent(self) -> None:
        if not self.can_consent:
            raise UserError(
                "this run calls a model, and there is no terminal to ask. Pass --yes, --max-cost or --max-calls"
            )
        if not self.yes and output.can_ask() and not click.confirm("Run it?", err=True):
            raise UserError("the plan was declined, and nothing was spent")


def model_options(*, formats: bool = True) -> Callable[[Command], Command]:
    """The options of a command that may call a model. `formats` is False if it has a --format of its own."""
    return options.together(
        click.option("--backend", type=click.Choice(BACKENDS), help="Who does the work. The default is auto."),
        click.option("--model", help="The model to run."),
        click.option("--provider", type=click.Choice(["bedrock", "vertex"]), help="Reach the model through a cloud."),
        click.option("--plan", is_flag=True, help="Show the calls and their cost, and spend nothing."),
        click.option("--yes", "-y", is_flag=True, help="Run the plan without asking."),
        click.option(
            "--max-cost", type=options.Amount(min=0), metavar="USD", help="Never spend more. The default is 5."
        ),
        click.option("--max-calls", type=click.IntRange(min=0), metavar="N", help="Never make more calls."),
        click.option("--concurrency", type=click.IntRange(1, 64), metavar="N", help="Most requests at once."),
        *([options.as_json] if formats else []),
    )


def trial_options(*, formats: bool = True) -> Callable[[Command], Command]:
    return options.together(
        click.option("--spec", metavar="FILE", help="The eval spec. The default is in the skill's evals/ folder."),
        click.option("--runs", type=click.IntRange(1, 100), metavar="N", help="Runs of each prompt. The default is 3."),
        click.option(
            "--tools",
            type=click.Choice(["session", "skill"]),
            help="Offer the model its ordinary tools too, which is the default, or only the Skill tool.",
        ),
        click.option(
            "--steps",
            type=click.IntRange(1, 20),
            metavar="N",
            help="Steps that the model may take. The default is 4, or 1 with --tools skill.",
        ),
        click.option(
            "--host", type=click.Choice([HOST]), expose_value=False, help="Whose listing the model gets in a trial."
        ),
        options.rivals,
        click.option("--no-cache", is_flag=True, help="Run everything afresh."),
        model_options(formats=formats),
    )
