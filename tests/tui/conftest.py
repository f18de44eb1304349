import asyncio
import contextlib
import time
from itertools import chain

import pytest

from skilldoctor.sources.demo import copy_samples
from skilldoctor.tui.app import DoctorApp
from skilldoctor.tui.widgets import TextBlock
from skilldoctor.workspace.workspace import Workspace

PATIENCE_SECONDS = 30


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        rows = self.app.screen._compositor.render_strips()
        return "\n".join(row.text for row in rows)

    def sees(self, words):
        """Words in a row of the screen, or wrapped within one pane."""
        rows, places = self.app.screen._compositor.render_strips(), self.app.screen._compositor.visible_widgets
        areas = (
            region.intersection(clip) for widget, (region, clip) in places.items() if isinstance(widget, TextBlock)
        )
        panes = (" ".join(row.crop(area.x, area.right).text for row in rows[area.y : area.bottom]) for area in areas)
        return any(words in " ".join(text.split()) for text in chain([self.screen], panes))

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        from textual.events import Paste

        self.app.post_message(Paste(text))
        await self.pilot.pause()

    async def until(self, wanted):
        """Words on the screen, or a condition."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (wanted() if callable(wanted) else self.sees(wanted)):
            assert time.monotonic() < deadline, f"never saw {wanted!r} in\n{self.screen}"
            await asyncio.sleep(0.02)


@pytest.fixture
def samples(monkeypatch, tmp_path):
    monkeypatch.chdir(copy_samples(tmp_path / "skills"))
    return tmp_path / "skills"


@pytest.fixture
def using():
    @contextlib.asynccontextmanager
    async def start(path, size=(140, 40), **flags):
        app = DoctorApp(Workspace([path], flags))
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.until(lambda: app.session.view.explained or app.session.view.problem or app.session.problem)
            yield user

    return start
