"""What Codex makes of a skill."""

from skilldoctor.skill.snapshot import Skill
from skilldoctor.skill.yamlnodes import YamlError, compose_frontmatter, to_python

HOST = "codex"
POLICY_FILE = "agents/openai.yaml"
BUILT_INS = frozenset({"imagegen", "openai-docs", "plugin-creator", "skill-creator", "skill-installer"})


def is_manual(skill: Skill) -> bool:
    """Whether the skill's policy keeps it out of the listing. Codex ignores `disable-model-invocation`."""
    file = skill.by_path.get(POLICY_FILE)
    try:
        settings = to_python(compose_frontmatter(file.text)) if file else None
    except YamlError:
        return False
    policy = settings.get("policy") if isinstance(settings, dict) else None
    return isinstance(policy, dict) and policy.get("allow_implicit_invocation") is False
