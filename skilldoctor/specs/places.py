"""The folders in which a skill's spec may lie."""

from collections.abc import Sequence
from pathlib import Path

from skilldoctor.util.paths import work_tree

EVALS = "evals"


def places_elsewhere(skill_folder: Path, extra_folders: Sequence[Path | str] = ()) -> list[Path]:
    """The folders outside a skill that may hold a file or a folder of its name, in the order in which they count."""
    # Many repositories, and plugins within them, keep every skill's evals at their top.
    root = work_tree(skill_folder)
    above = [each for each in skill_folder.parents if each.is_relative_to(root)] if root else skill_folder.parents[:2]
    return list(
        dict.fromkeys([Path.cwd() / "eval_specs", *map(Path, extra_folders), *(each / EVALS for each in above)])
    )
