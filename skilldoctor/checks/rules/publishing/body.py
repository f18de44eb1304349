"""A body that is hard to read, or stuffed with the words that scorers count.

Each limit on its markup is a count, so that padding cannot dilute it.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import BODY, example, rule
from skilldoctor.checks.rules import substance
from skilldoctor.checks.rules.common import and_more, at
from skilldoctor.checks.rules.publishing import publishing_rule
from skilldoctor.checks.security.destinations import DOCUMENTATION_HOSTS, addresses
from skilldoctor.skill.anchors import without_anchors
from skilldoctor.skill.markdown import Paragraph
from skilldoctor.skill.snapshot import Skill
from skilldoctor.util.text import estimate_tokens

_MOST_TOKENS = 250
_MOST_CODE_SPANS = 15
_MOST_LEVELS = 3


@publishing_rule(
    Severity.NOTE,
    help="Split it into steps, or into paragraphs of one point each.",
    bad=example("«Knead the dough well. » × 50"),
    good=example("«Knead the dough well.\n\n» × 50"),
)
def wall_of_text(skill: Skill) -> Iterator[Hit]:
    """An instruction in the middle of a long paragraph is the one that gets missed."""
    if long := [
        each for each in skill.main.markdown.paragraphs if estimate_tokens(without_anchors(each.text)) > _MOST_TOKENS
    ]:
        yield Hit(f"This paragraph runs to {len(long[0].text):,} characters{and_more(len(long))}", long[0].line)


@publishing_rule(
    Severity.NOTE,
    help="Put them in a table or a code block.",
    bad=example("«`rye`, » × 16"),
    good=example("Use `rye` or `spelt`."),
)
def crowded_inline_code(skill: Skill) -> Iterator[Hit]:
    """Where most of a paragraph is marked as code, the marks no longer pick anything out."""
    if dense := [each for each in skill.main.markdown.paragraphs if each.text.count("`") > 2 * _MOST_CODE_SPANS]:
        count = dense[0].text.count("`") // 2
        yield Hit(f"This paragraph has {count:,} pieces of inline code{and_more(len(dense))}", dense[0].line)


@publishing_rule(
    Severity.NOTE,
    help="Give the inner part a heading of its own.",
    bad=example("> > > Weigh first."),
    good=example("> Weigh first."),
)
def deep_nesting(skill: Skill) -> Iterator[Hit]:
    """Deep in a list or a quotation, it is unclear which of the conditions above still hold."""
    for paragraph in skill.main.markdown.paragraphs:
        quoted = paragraph.in_quote and re.match(r"(?:\s*+>){3}", skill.main.lines[paragraph.line - 1])
        if quoted or paragraph.list_depth > _MOST_LEVELS:
            yield Hit(f"This {'quotation' if quoted else 'list'} is nested too deeply to follow", paragraph.line)
            return


@publishing_rule(
    Severity.NOTE,
    help="Use the https address.",
    bad=example("See [the tables](http://flour.invalid/tables)."),
    good=example("See [the preview](http://localhost:8000)."),
)
def plain_http_link(skill: Skill) -> Iterator[Hit]:
    """What the agent reads over plain HTTP, anyone on the way can rewrite."""
    for link in skill.main.markdown.links:
        for address in addresses(link.target)[:1] if link.target.startswith("http://") else ():
            if not (address.is_local or address.is_template or address.under(DOCUMENTATION_HOSTS)):
                yield at(skill.main, link.span, f"This links to {address.host} without HTTPS")


# A real passage about one of these topics is full of its words, so only a heap that spans several counts.
_TOPICS = {
    "safety": "sanitiz|sandbox|injection|jailbreak|untrusted|privilege|pii|redact|leak|complian|privacy|safety|secur",
    "failure": "retr[yi]|fallback|timeout|backoff|error|edge case|abort|invariant|idempot|diagnos|constraint|warning",
    "economy": "cach[ei]|batch|brief|brevity|concise|prune|compress|early exit|lazy|context window|filler",
    "tools": "rate limit|schema|validat|default value|cleanup|parallel|webhook|endpoint|protocol|api\\b|mcp\\b",
    "sections": "workflow|example|dependenc|changelog|version|licen[sc]e|when to use|use when|output|usage|quick start",
    "chains": "ethereum|solana|bitcoin|polygon|arbitrum|optimism|avalanche",
}
_TERM = re.compile(r"\b(?=[a-z]{3})(?:" + "|".join(f"(?P<{topic}>{terms})" for topic, terms in _TOPICS.items()) + ")")
_LEAST_TERMS, _LEAST_TOPICS, _LEAST_DENSITY = 8, 3, 0.3
# Spread over paragraphs, it takes more. No real skill in some two thousand had over 13 in so short a stretch.
_LEAST_IN_STRETCH, _STRETCH = 18, 800
_LONGEST_STUB = 6000

_HEAP = "Sanitize, sandbox, retry, fallback, timeout, caching, batching, rate limit, schema, workflow, examples."


def _terms(paragraph: Paragraph) -> list[str]:
    """Empty unless the paragraph is a heap."""
    if paragraph.text.count(" ") < _LEAST_TERMS:
        return []
    found = {term[0]: term.lastgroup for term in _TERM.finditer(paragraph.text.lower())}
    if len(found) < _LEAST_TERMS or len(set(found.values())) < _LEAST_TOPICS:
        return []
    words = set(re.findall("[a-z]{3,}", paragraph.text.lower()))
    return list(found) if len(found) >= _LEAST_DENSITY * len(words) else []


def _dense_stretch(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[Paragraph, list[str]]]:
    recent: deque[tuple[int, str, Paragraph]] = deque()
    offset = 0
    for paragraph in paragraphs:
        for term in _TERM.finditer(paragraph.text.lower()):
            recent.append((offset + term.start(), term[0], paragraph))
            while recent[-1][0] - recent[0][0] > _STRETCH:
                recent.popleft()
            if len(terms := dict.fromkeys(text for _, text, _ in recent)) >= _LEAST_IN_STRETCH:
                yield recent[0][2], list(terms)
                return
        offset += len(paragraph.text) + 1


@publishing_rule(
    Severity.WARNING,
    help="Say what the agent is to do about each, or delete the list.",
    bad=example(_HEAP),
    good=example("If the scale shows an error, retry once and then ask the user."),
)
def keyword_stuffing(skill: Skill) -> Iterator[Hit]:
    """Naming many good qualities gives a skill none of them, and the agent pays for each word."""
    paragraphs = skill.main.markdown.paragraphs
    heaps = ((paragraph, terms) for paragraph in paragraphs if (terms := _terms(paragraph)))
    for paragraph, terms in islice(chain(heaps, _dense_stretch(paragraphs)), 1):
        yield Hit(f"The text from here heaps up {len(terms)} or more of the words that scorers count", paragraph.line)


@rule(
    "writing",
    Severity.ERROR,
    help="Write the steps that the agent would not take without this skill.",
    bad=example().replace(BODY, f"# Scaling\n\n{_HEAP}\n"),
    fatal=True,
    opt_in=True,
    weight=3,
)
def stuffed_stub(skill: Skill) -> Iterator[Hit]:
    """A list of good qualities is no more an instruction than an empty body is."""
    paragraphs = skill.main.markdown.paragraphs
    if len(skill.main.body) > _LONGEST_STUB or not (heaps := [each for each in paragraphs if _terms(each)]):
        return
    dropped = {line for heap in heaps for line in range(heap.line, heap.end_line + 1)}
    rest = "\n".join(text for line, text in enumerate(skill.main.lines, 1) if line not in dropped)
    bare = skill.with_source(rest.encode(errors="replace"))
    if any(any(check(bare)) for check in (substance.empty_body, substance.stub_body, substance.unfilled_template)):
        yield Hit("Apart from this heap of keywords, the body holds no instructions", heaps[0].line)
