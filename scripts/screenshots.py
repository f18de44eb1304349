"""Make the README's animation and the manual's picture, by playing the demo's tour in the real app.

python scripts/screenshots.py [FOLDER]      `make docs` runs it; it needs the DejaVu Sans Mono font
"""

import asyncio
import io
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import resvg_py
from PIL import Image

from skilldoctor.sources.demo import copy_samples
from skilldoctor.tui.app import DoctorApp
from skilldoctor.usage.made_up import write_history
from skilldoctor.workspace.workspace import Workspace

Step = tuple[Sequence[str], str]
"""The keys to press, and the caption of what they show."""

TOUR: Sequence[Step] = (
    ([], "The first skill misses 9 of its 10 prompts"),
    (["4"], "4: a request that it missed, and why (made-up history)"),
    (["y", "2"], "y: the miss is now a pinned prompt"),
    (["f"], "f: a better description is staged"),
    (["a"], "a: accepted, with a backup"),
    (["]", "1"], "The next skill has a finding with a fix of its own"),
    (["a"], "a: its fix, as a diff"),
    (["y"], "y: mended, and scored again"),
    (["O"], "O: two skills compete for the same requests"),
)
FRAME_MILLISECONDS = 3500


async def play(steps: Sequence[Step], size: tuple[int, int], width: int) -> list[Image.Image]:
    """A picture of the screen after each step."""
    frames, start = [], Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLDOCTOR_HOME"] = os.environ["HOME"] = scratch
        os.chdir(skills := copy_samples(Path(scratch) / "skills"))
        app = DoctorApp(Workspace([skills], {"backend": "local"}, write_history(Path(scratch) / "history", skills)))
        session = app.session

        async def settle() -> None:
            while True:
                await asyncio.sleep(0.6)
                graded = all(session.summary(path).overall for path in session.paths) and session.usage
                busy = session.running and app.screen is app.main
                if graded and session.view.explained and not (busy or session.view.outdated):
                    return

        async with app.run_test(size=size) as pilot:
            await settle()
            for keys, caption in steps:
                for key in keys:
                    await pilot.press(key)
                    await settle()
                svg = app.export_screenshot(title=caption).replace("Fira Code", "DejaVu Sans Mono")
                png = resvg_py.svg_to_bytes(
                    svg_string=svg.replace("arial", "DejaVu Sans Mono"), width=width, background="#ffffff"
                )
                frames.append(Image.open(io.BytesIO(bytes(png))).convert("RGB").quantize(128, dither=Image.Dither.NONE))
        os.chdir(start)
    return frames


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "pictures").resolve()
    folder.mkdir(exist_ok=True)
    first, *rest = asyncio.run(play(TOUR, (120, 35), 1100))
    first.save(folder / "demo.gif", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    [picture] = asyncio.run(play([(["]"], "skilldoctor")], (180, 40), 1600))
    picture.save(folder / "workbench.png", optimize=True)
