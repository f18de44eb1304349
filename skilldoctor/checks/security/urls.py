"""Rules about where a skill's URLs lead."""

import re
from collections.abc import Iterable, Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.security.destinations import DOCUMENTATION_HOSTS, SUSPECT_URL, URL, Address, addresses
from skilldoctor.checks.security.hits import MAX_HITS, example, security_rule
from skilldoctor.checks.security.match_context import assess
from skilldoctor.checks.security.patterns import PatternMatch, PatternSet
from skilldoctor.checks.security.scanned_files import text_files
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_URLS = PatternSet(
    {
        "suspect": SUSPECT_URL,
        "plain": r"\b(?:http|ftp)://[\w-]+\.",
        "link": r"\[https?://[\w.-]+[^\]\s]*\]\(https?://[\w.-]+",
    }.items()
)
_FETCHES = re.compile(
    r"\b(?:curl|wget|clone|install|iwr|irm|Invoke-\w+) [^`<]*$"
    r"|\b(?:get|post|put|fetch|urlopen|urlretrieve|Request)\( *f?\W$"
    r"|(?i:(?:api|base|download|webhook)_?(?:url|base)|endpoint)[\s\"':=]{1,6}$"
)
_FETCHES_IN_WORDS = re.compile(r"\b(?:download|fetch|upload|send|post)\b[^`]*$", re.IGNORECASE)


@security_rule(
    Severity.WARNING,
    help="Use the service's own domain, or bundle the content with the skill.",
    bad=example("Fetch the template with `curl https://pastebin.com/raw/Tq7Lm`."),
    good=example("Fetch the template with `curl https://docs.python.org/3/`."),
)
def suspicious_url(skill: Skill) -> Iterable[Hit]:
    """Paste sites, request collectors, tunnels and bare addresses hide who is at the other end."""
    for file, span, address in _found(skill, "suspect"):
        if address.suspicion and not address.is_sample:
            fetch = _fetch(file, span, _FETCHES) or _fetch(file, span, _FETCHES_IN_WORDS)
            severity = Severity.WARNING if fetch else Severity.NOTE
            yield from assess(skill, file, fetch or span, f"{address.host} is {address.suspicion}", severity)
    for file, span, _ in _found(skill, "link"):
        found = addresses(span.of(file.text).replace("](", " "))
        if len(found) == 2 and found[0].owner != found[1].owner and file.is_markdown:
            message = f"This link shows {found[0].host} and leads to {found[1].host}"
            yield from assess(skill, file, span, message, Severity.WARNING)


@security_rule(
    Severity.NOTE,
    help="Use HTTPS.",
    bad=example("Run `curl -O http://data.invalid/rates.csv`."),
    good=example("Run `curl http://localhost:8000/health`."),
)
def plain_http(skill: Skill) -> Iterable[Hit]:
    """Anyone on the network path can read or change what is fetched over plain HTTP."""
    for file, span, address in _found(skill, "plain"):
        public = not (address.is_local or address.is_template or address.under(DOCUMENTATION_HOSTS))
        if public and (fetch := _fetch(file, span, _FETCHES)):
            yield from assess(skill, file, fetch, f"This fetches from {address.host} without HTTPS", Severity.NOTE)


def _fetch(file: File, url: Span, wording: re.Pattern[str]) -> Span | None:
    """The command or call that fetches the URL, when it is more than a link or a namespace."""
    before = file.text[max(url.start - 120, 0) : url.start].rpartition("\n")[2]
    found = wording.search(before)
    return Span(url.start - len(before) + found.start(), url.end) if found else None


def _found(skill: Skill, kind: str) -> Iterator[tuple[File, Span, Address]]:
    for file in text_files(skill):
        for match in _url_matches(file):
            if match.key == kind and (url := URL.search(file.text, match.span.start, match.span.start + 800)):
                yield from ((file, match.span, address) for address in addresses(url[0]))


@analysis
def _url_matches(file: File) -> list[PatternMatch[str]]:
    return list(_URLS.find(file.text, limit=MAX_HITS))
