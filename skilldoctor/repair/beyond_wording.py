"""What `fix` does when the description does not reach the model, so that better words would change nothing."""

from skilldoctor.diagnose.why import diagnose
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.proposals.autofix import Mended, autofix
from skilldoctor.proposals.outcome import Comparison, RepairOutcome, RepairVerdict
from skilldoctor.repair.result import SearchResult
from skilldoctor.triggers.results import estimate
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.text import in_words, one_line, shorten


def beyond_wording(target: EvalTarget, model: str | None) -> SearchResult | None:
    """The mechanical repair or the cause, if there is one. None when the wording is what decides."""
    skill = target.skill
    view, autofixed = claude_code.view(skill), autofix(skill)
    if autofixed and claude_code.view(autofixed.skill).shown != view.shown:
        return mechanical(target, autofixed)
    causes = diagnose(target, model=model).causes
    unreadable = skill.main.is_binary or not view.parsed or (skill.frontmatter.opening and not view.has_frontmatter)
    garbled = bool(skill.description) and one_line(view.description) != skill.description and skill.frontmatter.error
    cause = next((c for c in causes if c.blocking), causes[0] if causes and (unreadable or garbled) else None)
    if cause is None:
        return None
    return RepairOutcome(RepairVerdict.NOT_WORDING, f"The wording is not the problem. {cause.in_full}"), None


def mechanical(target: EvalTarget, autofixed: Mended) -> SearchResult:
    """The verdict on a mechanical repair."""
    old, new = target.entry, target.host.entry(autofixed.skill)
    done = f"The repair {in_words(autofixed.changes)}. No word changed."
    if new is None:
        summary = f"The frontmatter did not parse. {done} Its keys then apply, and keep the skill out of the listing."
        return RepairOutcome(RepairVerdict.REPAIRED, summary), autofixed.skill
    if old == new:
        summary = f"Stricter hosts than Claude Code misread the frontmatter. {done}"
        return RepairOutcome(RepairVerdict.REPAIRED, summary), autofixed.skill
    old = old or Entry(new.name, "")
    prompts, rivals = target.spec.prompts, target.rivals().everyone
    effect = Comparison(estimate(prompts, old, rivals), estimate(prompts, new, rivals)) if prompts else None
    summary = f'The model sees only "{shorten(old.description, 80)}". {done}'
    return RepairOutcome(RepairVerdict.REPAIRED, summary, working=effect), autofixed.skill
