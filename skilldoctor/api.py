"""The Python API. Import these names from `skilldoctor` itself."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from skilldoctor.backends.context import RunContext, open_context
from skilldoctor.config import LOCAL, checked, load_settings
from skilldoctor.diagnose.why import diagnose_path
from skilldoctor.hosts.faults import MAX_DESCRIPTION
from skilldoctor.jobs.evaluating import eval_job
from skilldoctor.jobs.fixing import fix_job
from skilldoctor.proposals import sets
from skilldoctor.repair import decisions
from skilldoctor.repair.proposer_input import RepairOptions, Steering
from skilldoctor.report.json import documents
from skilldoctor.results import ChangeResult, CheckResult, EvalResult, FixResult, RejectResult, WhyResult
from skilldoctor.scan.overall import with_evidence
from skilldoctor.scan.scanner import ScanOptions, scan
from skilldoctor.skill.load import load_main
from skilldoctor.sources.targets import common_folder, library_root, open_targets
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError, describe
from skilldoctor.util.threads import run_blocking

_Path = str | os.PathLike[str]


def check(
    *targets: _Path,
    rubric: _Path | None = None,
    hosts: Sequence[str] = (),
    only: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> CheckResult:
    """Score skills and list their findings, like `skilldoctor check`. Findings raise nothing."""
    if not (names := [os.fspath(target) for target in targets]):
        raise UserError("name at least one skill, or a folder of skills")
    flags = _flags(rubric=rubric and os.fspath(rubric), hosts=hosts, only=only, ignore=ignore)
    with _explained(), open_targets(names) as opened:
        result = scan(opened, ScanOptions(flags, parallel=False), root=library_root(names, opened))
        result = with_evidence(result, load_settings(common_folder(opened), flags))
    return cast(CheckResult, _as_printed(documents.scan(result)))


def why(skill: _Path, *, host: str = "claude-code", model: str | None = None, prompts: Sequence[str] = ()) -> WhyResult:
    """What the host shows the model, and why the skill would not fire, like `skilldoctor why`."""
    with _explained():
        settings = load_settings(Path(skill), _flags(model=model))
        result = diagnose_path(Path(skill), settings, host, (prompts,) if isinstance(prompts, str) else tuple(prompts))
    return cast(WhyResult, _as_printed(documents.diagnosis(result)))


def evaluate(
    skill: _Path,
    *,
    spec: _Path | None = None,
    backend: str = "local",
    model: str | None = None,
    runs: int | None = None,
    max_cost: float | None = None,
    max_calls: int | None = None,
    tools: str | None = None,
) -> EvalResult:
    """How often one skill fires, like `skilldoctor eval`. Any backend but `local` needs `max_cost` or `max_calls`."""
    with _explained():
        target, context = _open(
            skill, spec, backend=backend, model=model, runs=runs, max_cost=max_cost, max_calls=max_calls, tools=tools
        )
        (result,) = run_blocking(eval_job([target], context).run)
    return cast(EvalResult, _as_printed(documents.evaluation(result)))


def fix(
    skill: _Path,
    *,
    spec: _Path | None = None,
    backend: str = "local",
    model: str | None = None,
    runs: int | None = None,
    max_cost: float | None = None,
    max_calls: int | None = None,
    tools: str | None = None,
    guide: str = "",
    keep: Sequence[str] = (),
    max_length: int | None = None,
) -> FixResult:
    """Stage a better description in SKILL.md.proposed, like `skilldoctor fix`.

    The options are those of `evaluate`. `guide`, `keep` and `max_length` steer the proposer.
    """
    steering = Steering(guide, (keep,) if isinstance(keep, str) else tuple(keep), max_length or MAX_DESCRIPTION)

    with _explained():
        target, context = _open(
            skill, spec, backend=backend, model=model, runs=runs, max_cost=max_cost, max_calls=max_calls, tools=tools
        )
        result = run_blocking(fix_job(target, context, RepairOptions(steering=steering)).run)
    return cast(FixResult, _as_printed(documents.repair(result)))


def accept(skill: _Path) -> ChangeResult:
    """Apply the pending proposal, and keep a backup."""
    with _explained():
        return cast(ChangeResult, _as_printed(documents.applied(sets.accept(load_main(Path(skill)))[0])))


def reject(skill: _Path, *, reason: str = "") -> RejectResult:
    """Drop the pending proposal, and tell later proposers the reason. One that the author wrote is backed up."""
    with _explained():
        return cast(RejectResult, _as_printed(documents.rejected(decisions.reject(load_main(Path(skill)), reason))))


def undo(skill: _Path) -> ChangeResult:
    """Take back the last accept. Edits made since then stay."""
    with _explained():
        return cast(ChangeResult, _as_printed(documents.applied(sets.undo(load_main(Path(skill)))[0])))


def _open(skill: _Path, spec: _Path | None, **options: Any) -> tuple[EvalTarget, RunContext]:
    flags = _flags(**options)
    target = TargetLoader(load_settings(Path(skill))).open(Path(skill), None if spec is None else os.fspath(spec))
    settings = load_settings(target.skill.path, flags, target.spec.model)
    # Nobody is there to ask, and a cap in a settings file is no consent to spend.
    if settings.backend != LOCAL and flags.keys().isdisjoint(("max_cost", "max_calls")):
        raise UserError(f"the {settings.backend} backend may call a model. Pass max_cost or max_calls to allow that")
    return target, open_context(settings)


def _flags(**options: Any) -> dict[str, Any]:
    return {key: checked(key, value) for key, value in options.items() if value is not None}


def _as_printed(document: dict[str, Any]) -> Any:
    """Plain data that shares nothing with the objects behind it."""
    return json.loads(documents.dumps(document))


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(describe(error), error.filename) from error
