"""Why a skill would not fire: every stage from the folder on disk to the model's choice."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.claude_code.probe import probe
from skilldoctor.checks.autofix import autofix
from skilldoctor.checks.finding import Finding
from skilldoctor.config import Settings
from skilldoctor.diagnose import claude_code, codex, codex_probe, openclaw
from skilldoctor.diagnose.choice import not_chosen, taken
from skilldoctor.diagnose.findings import causes_in_files, other_errors
from skilldoctor.diagnose.outlook import Outlook, is_installed, misplaced
from skilldoctor.diagnose.stages import Cause, Stage, StageResult, Status, not_checked, passed
from skilldoctor.hosts import catalogue
from skilldoctor.hosts.catalogue import DEFAULT, SPEC, Host
from skilldoctor.hosts.codex import HOST as CODEX
from skilldoctor.hosts.codex import name_of
from skilldoctor.hosts.codex_installed import CodexInstallation
from skilldoctor.hosts.installed import installation_around
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.hosts.openclaw import HOST as OPENCLAW
from skilldoctor.matching.estimator import Explanation, explain
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.skill.snapshot import SKILL_FILE
from skilldoctor.specs.model import Spec
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Diagnosis:
    """What one host shows of a skill, and every reason why it would not fire there."""

    path: Path
    name: str
    host: Host
    listed: bool = False
    shown: str | None = None
    """None also when the budget leaves only the name."""
    causes: tuple[Cause, ...] = ()
    autofixable: bool = False
    """A mechanical repair exists."""
    installed: bool = False
    listing: tuple[ListingEntry, ...] = ()
    """What a session here would list, without the built-ins."""
    budget: tuple[int, int] | None = None
    """Characters needed and allowed."""
    prompts: tuple[tuple[str, Explanation], ...] = ()
    probed: tuple[ListingEntry, ...] | None = None
    """What the installed client really listed."""
    notes: tuple[str, ...] = ()
    """What was left out of the skill's spec."""
    remark: str | None = None
    """What a reader must know of the host to make sense of `shown`."""
    results: tuple[StageResult, ...] = ()
    """What holds at each stage if no cause lies there."""
    other_errors: tuple[Finding, ...] = ()
    """What else `check` fails on."""

    @property
    def stages(self) -> list[StageResult]:
        """Every stage in order. One that was not looked at, or not reached, never counts as passed."""
        known, stages, reached = {result.stage: result for result in self.results}, [], True
        for stage in Stage:
            if causes := [cause for cause in self.causes if cause.stage is stage]:
                doubtful = stage is Stage.CHOSEN or all(cause.doubtful for cause in causes)
                stages.append(StageResult(stage, Status.DOUBTFUL if doubtful else Status.FAILED))
                reached = reached and (self.listed or doubtful)
            elif reached and stage in known and (self.listed or stage in (Stage.FOUND, Stage.PARSED)):
                stages.append(known[stage])
            else:
                stages.append(StageResult(stage, Status.NOT_CHECKED, "not reached"))
        return stages


def diagnose(
    target: EvalTarget, host_id: str = DEFAULT, model: str | None = None, prompts: Sequence[str] = ()
) -> Diagnosis:
    skill, host = target.skill, catalogue.host(host_id)
    description = catalogue.view(skill, host_id).shown
    outlook = _outlook(target, host, description, model)
    causes = [*outlook.causes, *causes_in_files(skill, host_id, target.neighbours)]
    if outlook.installed and description is not None:
        # What is wrong with its plugin does not stop a skill that is also installed by itself.
        causes = [replace(c, blocking=False) if c.rule and c not in outlook.causes else c for c in causes]
    if outlook.remark is None:
        causes = [cause for cause in causes if cause.rule != "name-cannot-draw"]
    else:  # The model sees the name alone, so the description's wording decides nothing.
        causes = [c for c in causes if c.stage is not Stage.CHOSEN or c.rule in (None, "name-cannot-draw")]
    lost = any(c.rule == "wrong-folder" or (c.blocking and c.stage in (Stage.FOUND, Stage.LISTED)) for c in causes)
    listed, explained = description is not None and not lost, []
    name = name_of(skill) if host_id == CODEX else skill.name
    results = {result.stage: result for result in (*_usual_results(host, outlook), *outlook.results)}
    if listed:
        entry = ListingEntry(name, outlook.shown or "")
        rivals = _rivals(target, host_id, outlook, model)
        explained = [(prompt, explain(prompt, entry, rivals)) for prompt in prompts]
        causes += not_chosen(explained, entry) if prompts else taken(target, entry, rivals)
        if prompts or any(prompt.should_trigger for prompt in target.spec.prompts):
            results[Stage.CHOSEN] = not_checked(Stage.CHOSEN, "no model was asked. The estimate finds no obstacle")
    causes.sort(key=lambda cause: list(Stage).index(cause.stage))
    return Diagnosis(
        skill.path,
        name,
        host,
        listed=listed,
        shown=outlook.shown if listed else None,
        causes=tuple(causes),
        autofixable=autofix(skill) is not None,
        installed=outlook.installed,
        listing=outlook.listing,
        budget=outlook.budget,
        prompts=tuple(explained),
        notes=target.spec.notes,
        remark=outlook.remark,
        results=tuple(results.values()),
    )


def _outlook(target: EvalTarget, host: Host, description: str | None, model: str | None) -> Outlook:
    skill = target.skill
    if host.id == DEFAULT:
        return claude_code.outlook(skill, target.neighbours, description, model)
    if host.id == CODEX:
        return codex.outlook(skill, target.neighbours, description)
    if host.id == OPENCLAW:
        return openclaw.outlook(skill, description)
    return Outlook(is_installed(skill, host), tuple(misplaced(skill, host)), shown=description)


def _usual_results(host: Host, outlook: Outlook) -> Iterator[StageResult]:
    """What can be said of each stage on any host, if no cause lies there."""
    if outlook.installed:
        yield passed(Stage.FOUND, "installed here")
    else:
        why = "it is not installed here, so the rest is as it would be once installed"
        yield not_checked(Stage.FOUND, why if host.folders else "this host has no folder on this machine")
    was_run = host.id in (DEFAULT, CODEX)
    yield passed(Stage.PARSED, "the description is read as written" if was_run else "no fault that it is known to mind")
    if host.id == SPEC:
        yield not_checked(Stage.LISTED, "the specification defines no listing")
    else:
        yield passed(
            Stage.LISTED, "offered to the model" if was_run else "nothing in the files keeps it from the model"
        )
    yield not_checked(Stage.BUDGET, "this host's budget is not modelled")
    yield not_checked(Stage.CHOSEN, "no prompt was tried. Only a trigger eval shows that it fires")
    yield not_checked(Stage.LOADED, "the skill was not run. Its files show nothing that stops it from loading")


def _rivals(target: EvalTarget, host_id: str, outlook: Outlook, model: str | None) -> Sequence[ListingEntry]:
    if host_id == CODEX:
        return outlook.listing
    return target.rivals(model).all_entries if host_id == DEFAULT else target.rivals(model).entries


def diagnose_folder(folder: Path, inner: Sequence[Path], host_id: str = DEFAULT) -> Diagnosis:
    """Diagnose a folder that has no skill of its own, only some further down or in files of other names."""
    names = in_words([path.relative_to(folder).as_posix() for path in inner])
    if any(path.is_dir() for path in inner):
        found = f"There is one in {names}"
        cure = "Ask about one of those. If this one lies in a host's skills folder, move them directly into that."
    else:
        found = f"A skill's frontmatter is in {names}"
        cure = "Give each skill a folder of its own, and name its file SKILL.md."
    message = f"This folder has no SKILL.md of its own, so it is not a skill. {found}"
    cause = Cause(Stage.FOUND, message, cure, blocking=True)
    return Diagnosis(folder, folder.name, catalogue.host(host_id), causes=(cause,))


async def with_probe(diagnosis: Diagnosis, model: str | None) -> Diagnosis:
    """Ask the installed Claude Code or Codex what it really lists. Where it disagrees with us, it is right."""
    project = installation_around(diagnosis.path).project
    if diagnosis.host.id == CODEX:
        found = await codex_probe.probe(CodexInstallation(project))
        entries, file = tuple(each.entry for each in found), os.path.realpath(diagnosis.path / SKILL_FILE)
        own = [each.entry for each in found if each.file == file]
        if own and own[0].description:
            diagnosis = replace(diagnosis, remark=None)
    else:
        entries = await probe(project, model)
        own = [entry for entry in entries if entry.name.partition(" (")[0].rpartition(":")[2] == diagnosis.name]
    probed = replace(diagnosis, probed=entries)
    actual = (True, own[0].description or None) if own else (False, None)
    if not diagnosis.installed or actual == (diagnosis.listed, diagnosis.shown):
        return probed
    if diagnosis.host.id == CODEX and own and diagnosis.listed:
        # Its release and its model decide how much of the description is left, and neither is a fault.
        listed = passed(Stage.LISTED, "the installed Codex lists it")
        return replace(probed, shown=actual[1], results=(*probed.results, listed))
    if diagnosis.host.id == DEFAULT and any(c.blocking and c.stage is Stage.FOUND for c in diagnosis.causes):
        return probed  # What it lists under this name is the copy that shadows this one.
    said = "lists it differently from what these files suggest" if own else "does not list it"
    cause = Cause(
        Stage.LISTED, f"The installed {diagnosis.host.title} {said}", "Check its version, its settings and its plugins."
    )
    return replace(probed, listed=actual[0], shown=actual[1], causes=(*diagnosis.causes, cause))


def diagnose_path(path: Path, settings: Settings, host: str, prompts: tuple[str, ...]) -> Diagnosis:
    path = Path(os.path.abspath(path))
    if path not in (found := require_skills(path)):
        return diagnose_folder(path, found, host)
    skill, loader = load(path), TargetLoader(settings)
    try:
        spec = loader.spec_of(skill)
    except UserError as error:
        _log.warning("%s", error)
        spec = Spec()
    result = diagnose(loader.target(skill, spec), host, settings.model, prompts)
    return replace(result, other_errors=other_errors(skill, host, result.causes, settings.ignore))
