"""Where the result of `check` goes: standard output or a file, a folder of reports, and a job summary."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skilldoctor.cli import output
from skilldoctor.report.formats import FORMATS, Style
from skilldoctor.scan.scanner import Scan
from skilldoctor.sources.targets import Target
from skilldoctor.util.atomic import save_text, write_atomically
from skilldoctor.util.errors import UserError, describe

# GitHub drops the whole summary of a step when it is larger.
SUMMARY_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Outputs:
    format: str
    verbose: bool
    file: Path | None
    folder: Path | None
    summary: Path | None

    def files(self, targets: Sequence[Target]) -> frozenset[str]:
        """The real paths that will be written, as far as a skill's own folder could hold them."""
        paths = [path for path in (self.file, self.summary) if path]
        if self.folder:
            from skilldoctor.report import bundle

            stems = {bundle.stem_of(target.path.name) for target in targets}
            paths += [self.folder / name for stem in stems for name in bundle.names(stem)]
            paths += [self.folder / name for name in bundle.INDEX if len(targets) > 1]
        return frozenset(os.path.join(os.path.realpath(path.parent), path.name) for path in paths)

    def owns(self, path: Path) -> bool:
        """Whether we write this absolute path. Not all of the folder is ours: it may be the skill's own."""
        if path in [own.absolute() for own in (self.file, self.folder, self.summary) if own]:
            return True
        if self.folder is None or path.parent != self.folder.absolute():
            return False
        from skilldoctor.report import bundle

        return path.name in bundle.INDEX or path.name.endswith(bundle.names(""))


def report(result: Scan, outputs: Outputs, style: Style) -> None:
    _spare_skills(result, outputs)
    if outputs.file:
        save_text(outputs.file, FORMATS[outputs.format].render(result, style))
    elif outputs.format == "text":
        from skilldoctor.report.terminal import scores

        output.show(*scores.scan(result, verbose=style.verbose))
    else:
        output.write(FORMATS[outputs.format].render(result, style))
    if outputs.folder:
        _fill(outputs.folder, result, style)
    if outputs.summary:
        _append(outputs.summary, result, style)


def _spare_skills(result: Scan, outputs: Outputs) -> None:
    for path in filter(None, (outputs.file, outputs.summary)):
        real = os.path.realpath(path)
        if any(real == os.path.realpath(card.skill.file) for card in result.cards):
            raise UserError("this is the skill itself. Choose another file for the report", path)


def _fill(folder: Path, result: Scan, style: Style) -> None:
    from skilldoctor.report import bundle
    from skilldoctor.report.view import view

    shown = view(result, style)
    if shown.is_library:
        bundle.require_free_index(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make this folder: {describe(error)}", folder) from error
    page = ""  # The last one is the index, if there is one.
    for name, text in bundle.files(shown, style):
        # The user did not choose these names, so a link that has one must not lead the write elsewhere.
        write_atomically(folder / name, text.encode("utf-8"), follow_links=False)
        page = name if name.endswith(".html") else page
    output.tell(f"Wrote the reports. Open {output.argument(folder / page)}")


def _append(path: Path, result: Scan, style: Style) -> None:
    from skilldoctor.report.view import view
    from skilldoctor.report.write_up import write_up

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            used = os.fstat(file.fileno()).st_size
            gap = "\n\n" if used else ""
            if text := write_up(view(result, style), SUMMARY_BYTES - used - len(gap)):
                file.write((gap + text).encode("utf-8"))
            else:
                output.tell(f"{path} is at the 1 MiB limit of a job summary, so nothing was added.")
    except OSError as error:
        raise UserError(f"cannot write this file: {describe(error)}", path) from error
