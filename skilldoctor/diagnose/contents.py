"""Causes that lie in the skill's own file. The rules of `check` find them."""

from collections.abc import Callable, Iterator

from skilldoctor.checks.finding import Hit
from skilldoctor.checks.registry import skill_rules
from skilldoctor.checks.rules.conflicts import FINISH_MERGE
from skilldoctor.checks.rules.frontmatter import conflict_in_frontmatter
from skilldoctor.diagnose.causes import Cause, Stage
from skilldoctor.hosts import catalogue, claude_code
from skilldoctor.hosts.catalogue import DEFAULT
from skilldoctor.skill.snapshot import Skill

# The rules whose findings can keep a skill from firing. They run here even if the author has switched them off.
_RULES = {
    Stage.FOUND: ("wrong-file-name",),
    Stage.PARSED: (
        *("not-utf8-text", "missing-frontmatter", "late-frontmatter", "unclosed-frontmatter", "invalid-yaml"),
        *("description-cut-by-yaml", "dashes-in-frontmatter", "duplicate-key", "missing-description", "misspelt-key"),
    ),
    Stage.LISTED: ("not-offered-to-model", "description-too-long"),
    Stage.CHOSEN: ("placeholder-description", "triggers-out-of-sight", "vague-description", "short-description"),
}
_BLOCKING = ("wrong-file-name", "not-offered-to-model")


def in_the_file(skill: Skill, host_id: str) -> list[Cause]:
    if conflict := conflict_in_frontmatter(skill):
        # The other rules would judge a mixture of two versions.
        return [Cause(Stage.PARSED, conflict.message, FINISH_MERGE, conflict.line, blocking=True)]
    hidden = host_id == DEFAULT and claude_code.view(skill).hidden_by is not None
    causes = [
        Cause(stage, hit.message, hit.help or rule.help, hit.line, blocking=hidden and rule.id in _BLOCKING)
        for stage, ids in _RULES.items()
        for rule in (skill_rules()[id] for id in ids)
        for hit in rule.check(skill)
        if _NARROWED.get(rule.id, _breaks_host)(skill, hit, host_id)
    ]
    if host_id != DEFAULT and all(cause.stage is Stage.CHOSEN for cause in causes):
        causes += _only_this_host_minds(skill, host_id)
    return causes


def _only_this_host_minds(skill: Skill, host_id: str) -> Iterator[Cause]:
    for problem in catalogue.view(skill, host_id).problems:
        yield Cause(Stage.PARSED, problem.removesuffix("."), f"`skilldoctor check --host {host_id}` shows the place.")


def _breaks_host(skill: Skill, hit: Hit, host_id: str) -> bool:
    return not hit.hosts or host_id in hit.hosts


def _loses_when_to_use(skill: Skill, hit: Hit, host_id: str) -> bool:
    return host_id == DEFAULT and "`when_to_use`" in hit.message


def _loses_a_description(skill: Skill, hit: Hit, host_id: str) -> bool:
    """Claude Code takes the last of two keys, where a stricter host refuses the file."""
    if host_id != DEFAULT:
        return _breaks_host(skill, hit, host_id)
    return sum(field.key == "description" for field in skill.frontmatter.fields) > 1


def _hides_it(skill: Skill, hit: Hit, host_id: str) -> bool:
    return catalogue.view(skill, host_id).shown is None


# These rules report more than what bears on firing.
_NARROWED: dict[str, Callable[[Skill, Hit, str], bool]] = {
    "misspelt-key": _loses_when_to_use,
    "duplicate-key": _loses_a_description,
    "not-offered-to-model": _hides_it,
}
