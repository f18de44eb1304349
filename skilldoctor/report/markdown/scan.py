"""A scan as Markdown. It is made of pieces, any of which can be the last, so that a job summary can be cut to fit."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from skilldoctor import __version__
from skilldoctor.checks.finding import Finding, Severity
from skilldoctor.report.language import Language
from skilldoctor.report.markdown.escaping import code, escape, prose, table
from skilldoctor.report.view.locations import excerpt
from skilldoctor.report.view.panels import EvidencePanel, status_name
from skilldoctor.report.view.scan import ScanReport, SkillReport, build_report, no_proof, severity_name
from skilldoctor.report.view.wording import ReportOptions, filled_cells
from skilldoctor.scan.scanner import Scan
from skilldoctor.scoring.results import PillarScore, Scorecard
from skilldoctor.skill.snapshot import Skill

_BAR_WIDTH = 10
_MARKS = {Severity.ERROR: "✖", Severity.WARNING: "▲", Severity.NOTE: "○"}


def as_markdown(scan: Scan, options: ReportOptions, most_bytes: int | None = None) -> str:
    return render_markdown(build_report(scan, options), most_bytes)


def render_markdown(report: ScanReport, most_bytes: int | None = None) -> str:
    """Write the report. What does not fit in `most_bytes` is left out, and the text says so. Empty if nothing fits."""
    _ = report.language
    pieces = [*_library(report)] if report.is_library else [*_skill(report.skills[0], 1), *_across(report)]
    pieces.append(f"\n{_('Made by skilldoctor {version}', version=__version__)}\n")
    whole = "".join(pieces).lstrip("\n")
    if most_bytes is None or len(whole.encode()) <= most_bytes:
        return whole
    notice = f"\n> {_('The rest does not fit in a job summary. `--format markdown` gives all of it.')}\n"
    room, fitting = most_bytes - len(notice.encode()), []
    for piece in pieces:
        if (room := room - len(piece.encode())) < 0:
            break
        fitting.append(piece)
    return "".join([*fitting, notice]).lstrip("\n") if len(notice.encode()) <= most_bytes else ""


def _library(report: ScanReport) -> Iterator[str]:
    _ = report.language
    yield _heading(1, _.count(len(report.skills), "{n} skill", "{n} skills"))
    grades = ", ".join(f"{escape(grade)} × {count:,}" for grade, count, _tone in report.grades)
    yield f"\n{escape(report.about)} · {_('Mean score')} {report.mean} · {grades}\n"
    totals = (*(report.scan.count(severity) for severity in Severity), report.unsafe, report.measured)
    headings = (_("Errors"), _("Warnings"), _("Notes"), _("Fail the security gate"), _("Measured"))
    yield _table(headings, [[f"{n:,}" for n in totals]], right=range(5))
    if report.measured < len(report.skills):
        yield f"\n> {no_proof(_)}\n"
    yield from _ranking(report.skills, _)
    yield from _across(report)
    for skill in report.skills:
        if not skill.link and (skill.card.findings or skill.card.suggestions or skill.card.children or skill.panels):
            yield from _skill(skill, 2, brief=True)


def _ranking(skills: Sequence[SkillReport], _: Language) -> Iterator[str]:
    headings = (_("Skill"), _("Score"), _("Grade"), _("Gate"), _("Errors"), _("Warnings"), _("Notes"), _("Path"))
    yield _table(headings, [], right=(1, 4, 5, 6))
    for skill in skills:
        card, name = skill.card, escape(skill.card.skill.name)
        cells = (
            f"[{name}]({quote(skill.link)}.md)" if skill.link else name,
            *(str(card.score), escape(card.grade), _("pass") if card.gate_passed else f"**{_('fail')}**"),
            *(str(card.count(severity)) for severity in Severity),
            escape(card.skill.location),
        )
        yield f"| {' | '.join(cells)} |\n"


def _across(report: ScanReport) -> Iterator[str]:
    if report.scan.findings:
        yield _heading(2, report.language("Across the library"))
        yield from (_finding(found, None, report.language) for found in report.scan.findings)


def _skill(skill: SkillReport, level: int, *, brief: bool = False) -> Iterator[str]:
    """`brief` is for one of several."""
    _, card = skill.language, skill.card
    yield _heading(level, f"{escape(card.skill.name)}: {card.score} {escape(card.grade)}")
    yield f"\n**{prose(skill.headline)}**\n\n{escape(skill.about)}\n"
    if skill.description and not brief:
        yield f"\n> {escape(skill.description)}\n"
    if skill.alarm:
        yield f"\n**{skill.alarm}**\n"
    yield _pillars(skill)
    yield from (f"\n{escape(remark)}\n" for remark in skill.remarks)
    if skill.advice:
        yield _heading(level + 1, _("What to mend first"))
        rows = [[f"+{a.points:g}", _problem(a.problem, a.message), prose(a.help)] for a in skill.advice]
        yield _table((_("Points"), _("Problem"), _("What to do")), rows, right=(0,))
    if skill.panels or not brief:
        yield _heading(level + 1, _("Measurements"))
        for panel in skill.panels:
            yield from _panel(panel, brief)
        if not skill.is_measured and not brief:
            yield f"\n> {no_proof(_)}\n"
    if card.findings or not brief:
        yield _heading(level + 1, _("Findings"))
        yield from [_finding(found, card.skill, _) for found in card.findings] or [f"\n{_('No findings.')}\n"]
    if not brief:
        yield from _checks(card, level + 1, _)
    if card.children:
        yield _heading(level + 1, _("Skills inside it"))
        yield from _ranking(skill.children, _)
        for child in skill.children:
            yield from _skill(child, level + 2, brief=True)


def _pillars(skill: SkillReport) -> str:
    _, card = skill.language, skill.card

    def row(pillar: PillarScore, suffix: str = "") -> list[str]:
        title = escape(_.title(pillar.title, pillar.title_zh)) + suffix
        if pillar.score is None:
            return [title, _("not judged"), "", ""]
        filled = filled_cells(pillar.score / pillar.max if pillar.max else 1, _BAR_WIDTH)
        return [
            title,
            f"{round(pillar.score, 1):g} / {round(pillar.max, 1):g}",
            ("█" * filled).ljust(_BAR_WIDTH, "░"),
            skill.source(pillar.id),
        ]

    rows = [*map(row, card.pillars), *(row(pillar, f" ({_('bonus')})") for pillar in card.bonus)]
    return _table((_("Pillar"), _("Score"), "", _("Source")), rows, right=(1,))


def _checks(card: Scorecard, level: int, _: Language) -> Iterator[str]:
    rows = [
        [
            *(escape(_.title(part.title, part.title_zh)) for part in (pillar, dimension, check)),
            status_name(check.status, _),
            prose(_(check.note)),
        ]
        for pillar in (*card.pillars, *card.bonus)
        for dimension in pillar.dimensions
        for check in dimension.checks
    ]
    if rows:
        yield _heading(level, _("The rubric's checks"))
        yield _table((_("Pillar"), _("Dimension"), _("Check"), _("Result"), _("Detail")), rows)


def _panel(panel: EvidencePanel, brief: bool) -> Iterator[str]:
    yield f"\n**{escape(panel.title)}** · **{panel.kind}** · {escape(panel.byline)}\n\n"
    for figure in panel.figures:
        detail = f" ({escape(figure.detail)})" if figure.detail else ""
        yield f"- {escape(figure.label)}: **{escape(figure.value)}**{detail}\n"
    yield from (f"\n{prose(note)}\n" for note in panel.notes)
    if panel.rows and not brief:
        yield _table(panel.headings, [[escape(cell) for cell in row.cells] for row in panel.rows])


def _finding(found: Finding, skill: Skill | None, _: Language) -> str:
    head = f"{_MARKS[found.severity]} **{severity_name(found.severity, _)}** · {code(found.place)} · `{found.rule}`"
    quoted = "".join(f"\n  > {code(line.before + line.marked + line.after)}\n" for line in excerpt(found, skill))
    return f"\n- {head}\n\n  {_problem(_.problem(found), found.message)}\n{quoted}\n  → {prose(_.advice(found))}\n"


def _problem(translated: str, message: str) -> str:
    return f"{prose(translated)}：{prose(message)}" if translated else prose(message)


def _heading(level: int, markdown: str) -> str:
    return f"\n{'#' * min(level, 6)} {markdown}\n"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    return f"\n{table(headings, rows, right)}\n"
