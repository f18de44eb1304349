"""Why a skill would not fire: every stage from the folder on disk to the model's choice."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilldoctor.backends.claude_code.probe import probe
from skilldoctor.checks.autofix import autofix
from skilldoctor.config import Settings
from skilldoctor.diagnose.causes import Cause, Stage, causes_in_file, misplaced, over_budget, placement_of, shadowed
from skilldoctor.hosts import catalogue
from skilldoctor.hosts.catalogue import DEFAULT, Host
from skilldoctor.hosts.installed import installation_around
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.matching.estimator import Explanation, Prediction, estimate, explain
from skilldoctor.skill.discovery import require_skills
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Spec
from skilldoctor.triggers.target import EvalTarget, TargetLoader
from skilldoctor.util.errors import UserError
from skilldoctor.util.text import in_words, plural, shorten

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
    """What a Claude Code session here would list, without the built-ins."""
    budget: tuple[int, int] | None = None
    """Characters needed and allowed."""
    prompts: tuple[tuple[str, Explanation], ...] = ()
    probed: tuple[ListingEntry, ...] | None = None
    """What the installed client really listed."""
    notes: tuple[str, ...] = ()
    """What was left out of the skill's spec."""


def diagnose(
    target: EvalTarget, host_id: str = DEFAULT, model: str | None = None, prompts: Sequence[str] = ()
) -> Diagnosis:
    skill, host = target.skill, catalogue.host(host_id)
    placement, host_view = placement_of(skill, model), catalogue.view(skill, host_id)
    astray = list(misplaced(skill, host, placement))
    causes = [*astray, *(shadowed(skill, placement) if host_id == DEFAULT else ())]
    lost = bool(astray) or any(cause.blocking for cause in causes)
    causes += causes_in_file(skill, host_id)
    listed, explained = host_view.shown is not None and not lost, []
    if listed and host_id == DEFAULT:
        causes += over_budget(skill, placement, target.neighbours, model)
    name_only = any(cause.blocking and cause.stage is not Stage.PARSED for cause in causes)
    shown = host_view.shown if listed and not name_only else None
    if listed:
        entry, rivals = ListingEntry(skill.name, shown or ""), target.rivals(model).all_entries
        explained = [(prompt, explain(prompt, entry, rivals)) for prompt in prompts]
        causes += _not_chosen(explained) if prompts else _taken(target, entry, rivals)
    causes.sort(key=lambda cause: list(Stage).index(cause.stage))
    listing = placement.listing
    return Diagnosis(
        skill.path,
        skill.name,
        host,
        listed=listed,
        shown=shown,
        causes=tuple(causes),
        autofixable=autofix(skill) is not None,
        installed=placement.installed,
        listing=listing.entries if host_id == DEFAULT else (),
        budget=(listing.needed, listing.budget) if host_id == DEFAULT else None,
        prompts=tuple(explained),
        notes=target.spec.notes,
    )


def diagnose_folder(folder: Path, inner: Sequence[Path], host_id: str = DEFAULT) -> Diagnosis:
    """Diagnose a folder that has no skill of its own, only some further down or in files of other names."""
    names = in_words([path.relative_to(folder).as_posix() for path in inner])
    if any(path.is_dir() for path in inner):
        found = f"There is one in {names}"
        cure = "Move each skill's folder directly into the host's skills folder, or ask about that folder."
    else:
        found = f"A skill's frontmatter is in {names}"
        cure = "Give each skill a folder of its own, and name its file SKILL.md."
    message = f"This folder has no SKILL.md of its own, so it is not a skill. {found}"
    cause = Cause(Stage.FOUND, message, cure, blocking=True)
    return Diagnosis(folder, folder.name, catalogue.host(host_id), causes=(cause,))


async def with_probe(diagnosis: Diagnosis, model: str | None) -> Diagnosis:
    """Ask the installed Claude Code what it really lists. Where it disagrees with us, it is right."""
    entries = await probe(installation_around(diagnosis.path).project, model)
    own = [entry for entry in entries if entry.name.partition(" (")[0].rpartition(":")[2] == diagnosis.name]
    probed = replace(diagnosis, probed=entries)
    actual = (True, own[0].description or None) if own else (False, None)
    if not diagnosis.installed or actual == (diagnosis.listed, diagnosis.shown):
        return probed
    if any(cause.blocking and cause.stage is Stage.FOUND for cause in diagnosis.causes):
        return probed  # What it lists under this name is the copy that shadows this one.
    said = "lists it differently from what these files suggest" if own else "does not list it"
    cause = Cause(Stage.LISTED, f"The installed Claude Code {said}", "Check its version, its settings and its plugins.")
    return replace(probed, listed=actual[0], shown=actual[1], causes=(*diagnosis.causes, cause))


def _not_chosen(explained: Sequence[tuple[str, Explanation]]) -> Iterator[Cause]:
    for prompt, explanation in explained:
        guess, quoted = explanation.estimate, f'"{shorten(prompt, 60)}"'
        if guess.rival:
            words = f" on {in_words(explanation.rival_words)}" if explanation.rival_words else ""
            cure = f"Say what sets this skill apart from {guess.rival}, in the words of such a request."
            yield Cause(
                Stage.CHOSEN, f"{guess.rival} is likelier to take {quoted}, as it matches{words} (estimated)", cure
            )
        elif guess.answer is Prediction.QUIET:
            missing = f": it says nothing of {in_words(explanation.missing, 4)}" if explanation.missing else ""
            cure = 'If this request is meant for the skill, add a "Use when" sentence that covers it.'
            yield Cause(Stage.CHOSEN, f"The description is unlikely to draw {quoted}{missing} (estimated)", cure)


def _taken(target: EvalTarget, entry: ListingEntry, rivals: Sequence[ListingEntry]) -> Iterator[Cause]:
    wanted = [prompt.text for prompt in target.spec.prompts if prompt.should_trigger]
    takers: dict[str, list[str]] = {}
    for prompt, guess in zip(wanted, estimate(wanted, entry, rivals), strict=True):
        if guess.rival and guess.answer is Prediction.QUIET:
            takers.setdefault(guess.rival, []).append(prompt)
    for rival, prompts in takers.items():
        share = f'{plural(len(prompts), "prompt")} of the spec, such as "{shorten(prompts[0], 60)}"'
        message = f"{rival} is likelier to take {share} (estimated)"
        yield Cause(
            Stage.CHOSEN, message, f"Say what sets this skill apart from {rival}. `skilldoctor fix` tries that."
        )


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
    return diagnose(loader.target(skill, spec), host, settings.model, prompts)
