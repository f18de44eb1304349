"""Draw the README's pictures from the real app on the sample skills.

python scripts/screenshots.py [FOLDER]      `make docs` runs it; it needs the DejaVu Sans Mono font
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import resvg_py

from skilldoctor.sources.demo import copy_samples
from skilldoctor.tui.app import DoctorApp
from skilldoctor.workspace.workspace import Workspace

SIZE = (140, 38)
SCENES = {"fix": ["f"], "findings": ["down"], "triggers": ["n", *"what should a screen reader say for this chart"]}


async def draw(keys: list[str], file: Path, size: tuple[int, int] = SIZE, theme: str = "textual-dark") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLDOCTOR_HOME"] = os.environ["HOME"] = scratch
        os.chdir(copy_samples(Path(scratch) / "skills"))
        app = DoctorApp(Workspace([Path.cwd()], {"backend": "local"}))
        async with app.run_test(size=size) as pilot:
            app.theme = theme
            while len(app.session.summaries) < 2 or not app.session.view.explained:
                await pilot.pause(0.1)
            for key in keys:
                await pilot.press(key)
                await pilot.pause(0.05 if len(keys) > 9 else 1)
            await pilot.pause(1)
            svg = app.export_screenshot().replace("Fira Code", "DejaVu Sans Mono")
        os.chdir(file.parent)
    file.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "pictures").resolve()
    folder.mkdir(exist_ok=True)
    for name, keys in SCENES.items():
        asyncio.run(draw(keys, folder / f"{name}.png"))
