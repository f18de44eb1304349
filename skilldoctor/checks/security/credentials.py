"""Rules about credentials written into a skill."""

from collections.abc import Iterable, Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.hits import example, hit_at, security_rule
from skilldoctor.checks.security.patterns import PatternSet
from skilldoctor.checks.security.scanned_files import is_unused_test, text_files
from skilldoctor.checks.security.secrets import Certainty, Secret, secrets_in
from skilldoctor.skill.snapshot import File, Skill

# Signs that a value of no known provider is public or made up. The value itself reads as a NUL.
_HARMLESS = PatternSet(
    {
        "a link to a picture": r"(?i)https?://\S*(?:\.(?:png|jpe?g|gif|svg|webp|avif|mp4|pdf)\?|alt=media)\S*token=\x00",
        "a search key": r"(?i)\b(?:search.only|docsearch|publishable)|-dsn\.algolia\.net",
        "the password of a made-up person": (
            r"(?is)password\W*\x00.*(?:@example\.|\bJ\w+ Doe\b)|(?:@example\.|\bJ\w+ Doe\b).*password\W*\x00"
        ),
        "a sample of passwords": r"(?i)\b(?:example|sample)\b[^\n]*passwords?\W*\n```[^`]*\x00",
        "a bad example": r"(?i)\x00[^\n]*(?:#|//) *(?:hard.?coded|bad\b|wrong|never|don.t|example|sample|fake)",
    }.items()
)
_NEAR = 400


@security_rule(
    Severity.ERROR,
    help="Revoke it, since every copy of the skill holds it, and read the new one from an environment variable.",
    bad=example("Sign in with the token " + "ghp" + "_" + "Zk3vQ9mXw2LpT7" + "nRb5YhC8dJf4GsA6uEq1Wo."),
    good=example("Sign in with the token in `$GITHUB_TOKEN`."),
)
def leaked_credential(skill: Skill) -> Iterable[Hit]:
    """A key, token, password or wallet phrase in a skill reaches everyone who installs it, and the model's provider."""
    return _hits(skill, Certainty.CLEAR, Severity.ERROR)


@security_rule(
    Severity.WARNING,
    help="If it is real, revoke it and read it from the environment. If not, write a placeholder such as `<key>`.",
    bad=example("Set `api_key = '" + "q7Lm2Xv9" + "Rt4Bn8Kd3Wz6'`."),
    good=example("Set `api_key = '<your key>'`."),
)
def possible_credential(skill: Skill) -> Iterable[Hit]:
    """A random value under a name such as `password` or `api_key` is usually a live secret of some service."""
    return _hits(skill, Certainty.LIKELY, Severity.WARNING)


def _hits(skill: Skill, certainty: Certainty, severity: Severity) -> Iterator[Hit]:
    for file, secret in _distinct_secrets(skill):
        if secret.certainty is not certainty or (certainty is Certainty.LIKELY and _is_harmless(file, secret)):
            continue
        if not is_unused_test(skill, file):
            yield hit_at(file, secret.span, f"This is {secret.what}", severity)
        elif certainty is Certainty.CLEAR:
            yield hit_at(file, secret.span, f"This test file holds what looks like {secret.what}", Severity.NOTE)


def _is_harmless(file: File, secret: Secret) -> bool:
    start, end = secret.span.start, secret.span.end
    return bool(_HARMLESS.present(f"{file.text[max(start - _NEAR, 0) : start]}\0{file.text[end : end + _NEAR]}"))


def _distinct_secrets(skill: Skill) -> Iterator[tuple[File, Secret]]:
    """Each value once, under its most specific name."""
    for file in text_files(skill):
        by_end: dict[int, Secret] = {}
        for secret in secrets_in(file):
            if by_end.setdefault(secret.span.end, secret) is secret:
                yield file, secret
