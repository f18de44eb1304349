"""What a review is asked to judge. The prompt and the merge both take their questions from here."""

from dataclasses import dataclass
from functools import cached_property

from skilldoctor.checks.engine import Selection
from skilldoctor.scoring.nodes import unknown
from skilldoctor.scoring.rubric import Rubric, load_domain, load_rubric
from skilldoctor.scoring.schema import Check
from skilldoctor.scoring.scorecard import questions
from skilldoctor.scoring.weights import in_scenario
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.errors import UserError


@dataclass(frozen=True)
class ReviewChoice:
    """The options that a user chose for a review."""

    rubric: str = "default"
    domain: str | None = None
    scenario: str | None = None
    lang: str = "en"
    market: bool = False


@dataclass(frozen=True)
class Brief:
    """What a review is to judge. The prompt and the score both take their questions from here."""

    skill: Skill
    choice: ReviewChoice
    selection: Selection
    skill_type: str | None = None

    @cached_property
    def rubric(self) -> Rubric:
        return load_rubric(self.choice.rubric)

    @cached_property
    def domain(self) -> Rubric | None:
        """The domain's rubric, with its scenario's weights and checks, and no other scenario."""
        name, wanted = self.choice.domain, self.choice.scenario
        if name is None:
            if wanted:
                raise UserError("a scenario belongs to a domain. Name one too, as in --domain finance")
            return None
        domain = load_domain(name)
        scenarios = {scenario.id: scenario for scenario in domain.scenarios}
        if wanted is None:
            return in_scenario(domain, domain.scenarios[0]) if scenarios else domain
        if (scenario := scenarios.get(wanted) or scenarios.get(wanted.lower().replace("-", "_"))) is None:
            raise UserError(unknown(f"{domain.id} scenario", wanted, scenarios))
        return in_scenario(domain, scenario)

    @cached_property
    def questions(self) -> dict[str, Check]:
        rubrics = filter(None, [self.rubric, self.domain])
        asked = {c.id: c for rubric in rubrics for c in questions(self.skill, rubric, skill_type=self.skill_type)}
        if not asked:
            raise UserError(f"the {self.rubric.id} rubric has no questions to review. Give a check an `ask`")
        return asked
