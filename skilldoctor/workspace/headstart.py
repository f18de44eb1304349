"""Scoring the first skill on another core, while this process loads the screen. Each takes about as long."""

import os
import pickle
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skilldoctor.scoring.results import Scorecard


class Headstart:
    """Where forking is not safe, or anything goes wrong, there is just no result and the usual way is taken."""

    def __init__(self, roots: Sequence[Path], flags: Mapping[str, Any]) -> None:
        self._child: tuple[int, int] | None = None
        if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
            return
        ours, theirs = os.pipe()
        if pid := os.fork():
            os.close(theirs)
            self._child = pid, ours
            return
        try:
            os.close(ours)
            os.close(2)  # The screen is the parent's, and the parent will give any warning again.
            with open(theirs, "wb") as pipe:
                pickle.dump(_first_card(roots[0], flags), pipe)
        finally:
            os._exit(0)

    def result(self) -> "Scorecard | None":
        if self._child is None:
            return None
        (pid, ours), self._child = self._child, None
        with open(ours, "rb") as pipe:
            data = pipe.read()
        threading.Thread(target=os.waitpid, args=(pid, 0), daemon=True).start()
        try:
            card: Scorecard = pickle.loads(data)
        except (EOFError, pickle.UnpicklingError):
            return None
        return card


def _first_card(root: Path, flags: Mapping[str, Any]) -> "Scorecard":
    from skilldoctor.config import load_settings
    from skilldoctor.scan.checking import check_skill
    from skilldoctor.skill.discovery import require_skills
    from skilldoctor.skill.load import load

    skill = load(require_skills(root)[0])
    return check_skill(skill, load_settings(skill.path, flags)).light()
