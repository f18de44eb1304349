"""What the Markdown and HTML reports say, worked out once so that they cannot disagree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from skilldoctor.checks.finding import Severity
from skilldoctor.report.formats import Style
from skilldoctor.report.language import Language, language
from skilldoctor.report.panels import Panel, panels
from skilldoctor.report.safe import safe
from skilldoctor.report.terminal import parts
from skilldoctor.scan.evidence import Gatherer
from skilldoctor.scan.scanner import Scan
from skilldoctor.scoring.results import TOP_SUGGESTIONS, Scorecard, Suggestion
from skilldoctor.util.text import shorten

BIG_LIBRARY = 100
"""Past this many skills a report leaves out estimates, reviews and the rubric's checks."""

_DESCRIPTION_WIDTH = 1100
_TONES = {parts.GOOD: "good", parts.DOUBT: "doubt", parts.BAD: "bad"}


@dataclass(frozen=True)
class Advice:
    points: float
    fault: str
    """In the reader's language, when the message is not."""
    message: str
    help: str
    place: str


@dataclass(frozen=True)
class SkillView:
    card: Scorecard
    words: Language
    panels: tuple[Panel, ...] = ()
    link: str | None = None
    """The file name of its own reports, without a suffix."""

    @property
    def description(self) -> str:
        return shorten(safe(self.card.skill.description), _DESCRIPTION_WIDTH)

    @property
    def is_measured(self) -> bool:
        return any(panel.is_proof for panel in self.panels)

    @property
    def rubric(self) -> str:
        return self.words.title(self.card.rubric_title or self.card.rubric, self.card.rubric_title_zh)

    @property
    def about(self) -> str:
        _, card = self.words, self.card
        types = {"atomic": _("atomic skill"), "pipeline": _("pipeline skill"), "composite": _("composite skill")}
        said = (_("{name} rubric", name=self.rubric), types[card.skill_type], card.skill.location, card.skill.hash[:12])
        return " · ".join(said)

    @property
    def alarm(self) -> str:
        _, card = self.words, self.card
        gate = "" if card.gate_passed else _("The security gate fails.")
        cap = _("The score is capped by `{rule}`.", rule=card.capped_by) if card.capped_by else ""
        return f"{gate} {cap}".strip()

    @property
    def remarks(self) -> Iterator[str]:
        """What a reader needs to know to weigh the score."""
        _, card = self.words, self.card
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
    def advice(self) -> list[Advice]:
        return [self._advice(each) for each in self.card.suggestions[:TOP_SUGGESTIONS]]

    @property
    def children(self) -> list["SkillView"]:
        return [SkillView(child, self.words) for child in self.card.children]

    def _advice(self, suggestion: Suggestion) -> Advice:
        _ = self.words
        if found := suggestion.finding:
            return Advice(suggestion.points, _.fault(found), found.message, _.advice(found), found.place)
        titles = {check.id: check.title_zh for check in self.card.checks()}
        titles |= {pillar.id: pillar.title_zh for pillar in self.card.pillars}
        fault = _.title("", titles.get(suggestion.rule, ""))
        return Advice(suggestion.points, fault, suggestion.title, _(suggestion.help), "")


@dataclass(frozen=True)
class View:
    scan: Scan
    words: Language
    skills: tuple[SkillView, ...]
    """The worst first."""
    is_library: bool

    @property
    def is_big(self) -> bool:
        return len(self.skills) > BIG_LIBRARY

    @property
    def mean(self) -> int:
        return int(fmean(card.score for card in self.scan.cards))

    @property
    def unsafe(self) -> int:
        return sum(not card.gate_passed for card in self.scan.cards)

    @property
    def measured(self) -> int:
        return sum(skill.is_measured for skill in self.skills)

    @property
    def grades(self) -> list[tuple[str, int, str]]:
        """Each grade with its count and tone, the best first."""
        best_first = sorted(self.scan.cards, key=lambda card: -card.score)
        tones = {card.grade: tone(card.score / 100) for card in reversed(best_first)}
        return [(grade, n, tones[grade]) for grade, n in Counter(card.grade for card in best_first).items()]

    @property
    def about(self) -> str:
        _ = self.words
        rubrics = (_("{name} rubric", name=name) for name in dict.fromkeys(skill.rubric for skill in self.skills))
        return " · ".join(rubrics)

    def of_one(self, skill: SkillView) -> "View":
        """With the library's findings about it, which its own card does not hold."""
        about = tuple(f for f in self.scan.findings if skill.card.skill.path in f.skills)
        return View(Scan((skill.card,), about), self.words, (skill,), is_library=False)


def view(scan: Scan, style: Style) -> View:
    words, gatherer = language(style.lang), Gatherer(thorough=len(scan.cards) <= BIG_LIBRARY)
    cards = sorted(scan.cards, key=lambda card: (card.score, card.skill.location))
    skills = []
    for card in cards:
        evidence = gatherer.evidence(card.skill, style.rubric or card.rubric)
        skills.append(SkillView(card, words, tuple(panels(evidence, card.skill, words))))
    return View(scan, words, tuple(skills), is_library=len(cards) > 1 or bool(scan.findings))


def tone(share: float) -> str:
    return _TONES[parts.tone(share)]


def tone_of(card: Scorecard) -> str:
    return tone(card.score / 100) if card.gate_passed else "bad"


def severity_name(severity: Severity, _: Language) -> str:
    return {Severity.ERROR: _("Error"), Severity.WARNING: _("Warning"), Severity.NOTE: _("Note")}[severity]


def no_proof(_: Language) -> str:
    return _(
        "This score comes from reading the files. A clean audit is no proof that a skill works: "
        "`skilldoctor eval` measures whether it fires, and `skilldoctor bench` whether it helps."
    )
