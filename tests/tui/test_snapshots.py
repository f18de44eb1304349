"""Pictures of the main screens. After a change that is meant: pytest tests/tui --snapshot-update"""

import pytest

from skilldoctor.tui.app import DoctorApp
from skilldoctor.workspace.workspace import Workspace
from tests.tui.conftest import User

SCENES = {
    "findings": ((80, 24), ["down"], "has a fix"),
    "fix": ((140, 40), ["f"], "Fix ●"),
    "fix-narrow": ((64, 24), ["f"], "Fix ●"),
    "triggers": ((140, 40), ["2"], "near misses"),
    "listing": ((80, 24), ["down", "5"], "YAML comment"),
    "library": ((80, 24), ["l"], "misses"),
}


@pytest.mark.parametrize("scene", SCENES)
def test_screen(scene, samples, snap_compare):
    size, keys, settled = SCENES[scene]

    async def play(pilot):
        user, session = User(pilot), pilot.app.session

        def is_idle():
            rows = [session.summary(path) for path in session.paths]
            scanned = rows and all(row.overall is not None for row in rows)
            return scanned and session.view.explained and not session.running

        for key in keys:
            await user.until(is_idle)
            await user.press(key)
        await user.until(lambda: is_idle() and user.sees(settled))
        pilot.app.redraw()

    assert snap_compare(DoctorApp(Workspace([samples], {"backend": "local"})), terminal_size=size, run_before=play)
