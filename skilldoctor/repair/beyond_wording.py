"""What `fix` does when the description does not reach the model, so that better words would change nothing."""

from skilldoctor.diagnose.why import diagnose
from skilldoctor.hosts import claude_code
from skilldoctor.hosts.listing import Entry
from skilldoctor.proposals.autofix import Mended, mend
from skilldoctor.proposals.outcome import Comparison, Outcome, Verdict
from skilldoctor.repair.search import Found
from skilldoctor.triggers.results import estimate
from skilldoctor.triggers.target import Subject
from skilldoctor.util.text import in_words, one_line, shorten


def beyond_wording(subject: Subject, model: str | None) -> Found | None:
    """The mechanical repair or the cause, if there is one. None when the wording is what decides."""
    skill = subject.skill
    seen, mended = claude_code.view(skill), mend(skill)
    if mended and claude_code.view(mended.skill).shown != seen.shown:
        return mechanical(subject, mended)
    causes = diagnose(subject, model=model).causes
    unreadable = skill.main.is_binary or not seen.parsed or (skill.frontmatter.opening and not seen.has_frontmatter)
    garbled = bool(skill.description) and one_line(seen.description) != skill.description and skill.frontmatter.error
    cause = next((c for c in causes if c.blocking), causes[0] if causes and (unreadable or garbled) else None)
    if cause is None:
        return None
    return Outcome(Verdict.NOT_WORDING, f"The wording is not the problem. {cause.in_full}"), None


def mechanical(subject: Subject, mended: Mended) -> Found:
    """The verdict on a mechanical repair."""
    old, new = subject.entry, subject.host.entry(mended.skill)
    done = f"The repair {in_words(mended.changes)}. No word changed."
    if new is None:
        summary = f"The frontmatter did not parse. {done} Its keys then apply, and keep the skill out of the listing."
        return Outcome(Verdict.REPAIRED, summary), mended.skill
    if old == new:
        summary = f"Stricter hosts than Claude Code misread the frontmatter. {done}"
        return Outcome(Verdict.REPAIRED, summary), mended.skill
    old = old or Entry(new.name, "")
    prompts, rivals = subject.spec.prompts, subject.rivals().everyone
    effect = Comparison(estimate(prompts, old, rivals), estimate(prompts, new, rivals)) if prompts else None
    summary = f'The model sees only "{shorten(old.description, 80)}". {done}'
    return Outcome(Verdict.REPAIRED, summary, working=effect), mended.skill
