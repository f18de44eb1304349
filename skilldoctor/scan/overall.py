"""Giving each skill of a scan its overall grade. A skill with no saved result and no spec costs almost nothing."""

import os
from collections.abc import Sequence
from dataclasses import replace

from skilldoctor.config import Settings
from skilldoctor.scan.scanner import Scan
from skilldoctor.scoring.overall import Overall, overall
from skilldoctor.scoring.results import Scorecard
from skilldoctor.specs.places import EVALS, places_elsewhere
from skilldoctor.store.database import optional_state
from skilldoctor.store.key_value import keys_in
from skilldoctor.store.keys import place_key

MOST_ESTIMATED = 100
"""With more specs than these, a scan would take too long to estimate them, and goes by saved results alone."""


def with_evidence(scan: Scan, settings: Settings) -> Scan:
    with_specs, with_results = _have_specs(scan.cards, settings), _have_results(scan.cards)
    wanted = with_results | (with_specs if len(with_specs) <= MOST_ESTIMATED else set())
    found: dict[int, Overall] = {}
    if wanted:
        from skilldoctor.scan.evidence import EvidenceLoader  # The specs and the estimate take 150 ms to load.

        loader = EvidenceLoader()
        found = {at: loader.overall(scan.cards[at], settings.rubric) for at in wanted}
    return replace(scan, overalls=tuple(found.get(at) or overall(card) for at, card in enumerate(scan.cards)))


def _have_specs(cards: Sequence[Scorecard], settings: Settings) -> set[int]:
    listings: dict[str, set[str]] = {}

    def stems_in(folder: str) -> set[str]:
        if folder not in listings:
            names = os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else ()
            listings[folder] = {stem for name in names for stem in (name, os.path.splitext(name)[0])}
        return listings[folder]

    folders: dict[str, list[str]] = {}
    found = set()
    for at, card in enumerate(cards):
        skill, parent = card.skill, os.path.dirname(card.skill.path)
        if parent not in folders:
            folders[parent] = list(map(str, places_elsewhere(skill.path, settings.specs)))
        elsewhere = any(skill.name in stems_in(folder) for folder in folders[parent])
        if not skill.origin and (elsewhere or os.path.isdir(os.path.join(skill.path, EVALS))):
            found.add(at)
    return found


def _have_results(cards: Sequence[Scorecard]) -> set[int]:
    with optional_state():
        places, contents = keys_in("trial-setups/1", "measured-triggers/1"), keys_in("bench-results/1", "reviews/1")
        hashes = {key.partition(" ")[0] for key in contents}
        return {
            at
            for at, card in enumerate(cards)
            if card.skill.hash in hashes or (places and place_key(card.skill.path) in places)
        }
    return set()
