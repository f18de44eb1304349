"""What has changed since a base revision, for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from skilldoctor.checks.finding import Finding
from skilldoctor.report.markdown.escaping import code, escape, prose
from skilldoctor.report.view import changes
from skilldoctor.scan.comparison import BaseComparison
from skilldoctor.triggers.regressions import TriggerChange
from skilldoctor.util.text import in_words, shorten

_CUT = "\n\nThe rest does not fit here.\n"


def since_base(comparison: BaseComparison, room: int | None = None) -> str:
    """The comparison in at most `room` bytes."""
    verdicts = [f"- **Worse:** {prose(each)}." for each in comparison.failures]
    blocks = [
        "## skilldoctor",
        escape(changes.summary(comparison)),
        "\n".join(verdicts) or "Nothing that was compared got worse.",
    ]
    by_name = {each.name: each for each in comparison.triggers}
    for change in comparison.skills:
        rows = [
            f"- {word}: {escape(text)}" for word, text in zip(("Was", "Now"), change.descriptions or (), strict=False)
        ]
        rows += _findings(change.came, change.went)
        rows += _triggers(found) if change.after and (found := by_name.pop(change.name, None)) else []
        blocks.append("\n".join([f"### {escape(change.name)}: {escape(changes.status(change))}\n", *rows]))
    for neighbour in by_name.values():
        blocks.append(
            "\n".join([f"### {escape(neighbour.name)}: unchanged, beside a changed skill\n", *_triggers(neighbour)])
        )
    if comparison.came or comparison.went:
        blocks.append("\n".join(["### Across skills\n", *_findings(comparison.came, comparison.went)]))
    if names := changes.untested(comparison):
        blocks.append(f"Triggering was not compared for {escape(in_words(names))}: there are no prompts.")
    text = "\n\n".join(block.rstrip() for block in blocks) + "\n"
    if room is None or len(text.encode()) <= room:
        return text
    kept = text.encode()[: max(0, room - len(_CUT))].rpartition(b"\n")[0].decode()
    return kept and kept + _CUT


def _findings(came: Sequence[Finding], went: Sequence[Finding]) -> Iterator[str]:
    for word, findings in (("**New {}**", came), ("Mended {}", went)):
        for each in findings:
            place = escape(f"{each.file}:{each.line}" if each.line else each.file)
            yield f"- {word.format(each.severity.value)} in {place}: {prose(each.message)} ({code(each.rule)})"


def _triggers(change: TriggerChange) -> Iterator[str]:
    yield f"- {changes.rates(change)}"
    for _, new in change.flipped[: changes.MOST_FLIPS]:
        yield f"  - {escape(changes.flip(new))}: {escape(shorten(new.prompt.text, 160))}"
