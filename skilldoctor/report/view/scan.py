"""A scan as the Markdown and HTML reports tell it, worked out once so that they cannot disagree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from skilldoctor.checks.finding import Severity
from skilldoctor.report.language import Language, load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view.headline import overall_tone, sentence, source_name
from skilldoctor.report.view.panels import EvidencePanel, panels
from skilldoctor.report.view.wording import ReportOptions
from skilldoctor.scan.evidence import EvidenceLoader
from skilldoctor.scan.scanner import Scan
from skilldoctor.scoring.overall import Overall, overall
from skilldoctor.scoring.results import TOP_SUGGESTIONS, Scorecard, Suggestion
from skilldoctor.util.text import shorten

BIG_LIBRARY = 100
"""Past this many skills a report leaves out estimates, reviews and the rubric's checks."""

_DESCRIPTION_WIDTH = 1100


@dataclass(frozen=True)
class SuggestionText:
    """One way to gain points, in the reader's language."""

    points: float
    problem: str
    """In the reader's language, when the message is not."""
    message: str
    help: str
    place: str


@dataclass(frozen=True)
class SkillReport:
    """What a report says about one skill."""

    overall: Overall
    language: Language
    panels: tuple[EvidencePanel, ...] = ()
    link: str | None = None
    """The file name of its own reports, without a suffix."""

    @property
    def card(self) -> Scorecard:
        """With the score and the pillars of all the evidence."""
        return self.overall.card

    @property
    def headline(self) -> str:
        return sentence(self.overall, self.language)

    @property
    def tone(self) -> str:
        return overall_tone(self.overall)

    def source(self, pillar: str) -> str:
        return source_name(self.overall, pillar, self.language)

    @property
    def description(self) -> str:
        return shorten(safe(self.card.skill.description), _DESCRIPTION_WIDTH)

    @property
    def is_measured(self) -> bool:
        return any(panel.is_proof for panel in self.panels)

    @property
    def rubric(self) -> str:
        return self.language.title(self.card.rubric_title or self.card.rubric, self.card.rubric_title_zh)

    @property
    def about(self) -> str:
        _, card = self.language, self.card
        types = {"atomic": _("atomic skill"), "pipeline": _("pipeline skill"), "composite": _("composite skill")}
        facts = (
            _("{name} rubric", name=self.rubric),
            types[card.skill_type],
            card.skill.location,
            card.skill.hash[:12],
        )
        return " · ".join(facts)

    @property
    def alarm(self) -> str:
        """A warning that the gate fails or the score is capped, or else nothing."""
        _, card = self.language, self.card
        gate = "" if card.gate_passed else _("The security gate fails.")
        cap = _("The score is capped by `{rule}`.", rule=card.capped_by) if card.capped_by else ""
        return f"{gate} {cap}".strip()

    @property
    def remarks(self) -> Iterator[str]:
        """What a reader needs to know to weigh the score."""
        _, card = self.language, self.card
        if (files := self.overall.files).score != card.score:
            yield _("The files alone score {score}, and gates go by that.", score=f"{files.score} {files.grade}")
        if card.unjudged:
            yield _(
                "Checks not judged: {n}. They need a model or an outside fact, and are no part of the score.",
                n=len(card.unjudged),
            )
        if card.hidden:
            yield _("Findings hidden by a setting or a comment: {n}.", n=len(card.hidden))
        if package := card.package:
            yield _(
                "As a package of {n}: total {total}, mean {mean}, integrity {integrity}, redundancy {redundancy}.",
                n=package.members,
                total=f"{package.score:g}",
                mean=f"{package.mean} {package.grade}",
                integrity=f"{package.integrity:g}",
                redundancy=f"{package.redundancy:g}",
            )

    @property
    def advice(self) -> list[SuggestionText]:
        return [self._advice(each) for each in self.card.suggestions[:TOP_SUGGESTIONS]]

    @property
    def children(self) -> list["SkillReport"]:
        return [SkillReport(overall(child), self.language) for child in self.card.children]

    def _advice(self, suggestion: Suggestion) -> SuggestionText:
        _ = self.language
        if found := suggestion.finding:
            return SuggestionText(suggestion.points, _.problem(found), found.message, _.advice(found), found.place)
        titles = {check.id: check.title_zh for check in self.card.checks()}
        titles |= {pillar.id: pillar.title_zh for pillar in self.card.pillars}
        problem = _.title("", titles.get(suggestion.rule, ""))
        return SuggestionText(suggestion.points, problem, suggestion.title, _(suggestion.help), "")


@dataclass(frozen=True)
class ScanReport:
    """What a report says about a whole scan."""

    scan: Scan
    language: Language
    skills: tuple[SkillReport, ...]
    """The worst first."""
    is_library: bool

    @property
    def is_big(self) -> bool:
        return len(self.skills) > BIG_LIBRARY

    @property
    def mean(self) -> int:
        return int(fmean(skill.card.score for skill in self.skills))

    @property
    def unsafe(self) -> int:
        return sum(not card.gate_passed for card in self.scan.cards)

    @property
    def measured(self) -> int:
        return sum(skill.is_measured for skill in self.skills)

    @property
    def grades(self) -> list[tuple[str, int, str]]:
        """Each grade with its count and tone, the best first."""
        best_first = self.skills[::-1]
        tones = {skill.card.grade: skill.tone for skill in best_first}
        return [(grade, n, tones[grade]) for grade, n in Counter(skill.card.grade for skill in best_first).items()]

    @property
    def about(self) -> str:
        _ = self.language
        return " · ".join(dict.fromkeys(_("{name} rubric", name=skill.rubric) for skill in self.skills))

    def of_one(self, skill: SkillReport) -> "ScanReport":
        """The report of one skill, with the library's findings about it, which its own card does not hold."""
        about = tuple(f for f in self.scan.findings if skill.card.skill.path in f.skills)
        return ScanReport(
            Scan((skill.overall.files,), about, overalls=(skill.overall,)), self.language, (skill,), is_library=False
        )


def build_report(scan: Scan, options: ReportOptions) -> ScanReport:
    """Gather the saved results of each scanned skill, and rank the skills."""
    language, gatherer = load_language(options.lang), EvidenceLoader(thorough=len(scan.cards) <= BIG_LIBRARY)
    skills = []
    for each in sorted(scan.graded, key=lambda each: (each.card.score, each.card.skill.location)):
        evidence = gatherer.evidence(each.card.skill, options.rubric or each.card.rubric)
        skills.append(SkillReport(each, language, tuple(panels(evidence, each.card.skill, language))))
    return ScanReport(scan, language, tuple(skills), is_library=len(skills) > 1 or bool(scan.findings))


def severity_name(severity: Severity, _: Language) -> str:
    return {Severity.ERROR: _("Error"), Severity.WARNING: _("Warning"), Severity.NOTE: _("Note")}[severity]


def no_proof(_: Language) -> str:
    """The notice for a skill that no model has measured."""
    return _(
        "This score comes from reading the files. A clean audit is no proof that a skill works: "
        "`skilldoctor eval` measures whether it fires, and `skilldoctor bench` whether it helps."
    )
