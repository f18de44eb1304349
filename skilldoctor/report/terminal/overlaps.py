"""Pairs of skills that compete, and the repair of a set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from skilldoctor.matching.tokens import terms
from skilldoctor.repair.fitting import Cut
from skilldoctor.report.terminal.parts import BAD, BLANK, DOUBT, QUIET, grid, line
from skilldoctor.report.terminal.proposals import SIDE_BY_SIDE_FROM
from skilldoctor.triggers.overlap import Contest, Pair
from skilldoctor.util.text import in_words, plural, shorten

_MOST_CONTESTS = 6
_WIDEST_SCREEN = 500


def evidence(pair: Pair) -> Text:
    """What there is against a pair, in a few words."""
    kind = "estimated" if pair.routes is None else "measured"
    facts = [(f"{plural(len(pair.contests), 'request')} contested", BAD)] if pair.contests else []
    facts += [("no request went astray", QUIET)] * (pair.routes is not None and not pair.contests)
    facts += [(f"{pair.taken_in_usage} taken in your transcripts", BAD)] * bool(pair.taken_in_usage)
    facts += [("one names the other", QUIET)] * pair.mentioned
    return line(*(part for fact in facts for part in (fact, " · ")), (f"{pair.likeness:.0%} alike · {kind}", QUIET))


def heading(pair: Pair) -> Text:
    return line((pair.names[0], "bold"), " ↔ ", (pair.names[1], "bold"))


@dataclass(frozen=True)
class _Descriptions:
    """Side by side on a screen, and one above the other on a narrow one or in a pipe."""

    pair: Pair

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        skills = self.pair.first.skill, self.pair.second.skill
        sides = [Group(line((each.name, "bold")), _marked(each.description, self.pair.shared)) for each in skills]
        if not SIDE_BY_SIDE_FROM <= options.max_width <= _WIDEST_SCREEN:
            yield from sides
            return
        both = Table.grid(*(Column(ratio=1, overflow="fold") for _ in sides), padding=(0, 3), expand=True)
        both.add_row(*sides)
        yield both


def detail(pair: Pair) -> RenderableType:
    """The two descriptions side by side with their shared claims marked, and the contested requests."""
    description, shared = pair.first.skill.description, dict[str, str]()
    for term in (each for each in terms(description) if each.stem in pair.shared):
        shared.setdefault(term.stem, description[term.start : term.end].lower())
    rows: list[RenderableType] = [
        _Descriptions(pair),
        *[line(("Both claim: ", QUIET), in_words(list(shared.values()), 12))] * bool(shared),
    ]
    if pair.routes is not None:
        rows += [BLANK, _routes(pair)]
    if pair.contests:
        rows += [BLANK, _contests(pair.contests)]
    return Group(*rows)


def cuts(wanted: Sequence[Cut]) -> RenderableType:
    """Which descriptions to shorten, and by how much."""
    table = grid(columns=3, gap=2, right=1)
    for cut in wanted:
        now = len(cut.target.skill.description)
        table.add_row(
            line(cut.target.skill.name), line(f"{now:,} → {cut.limit:,}"), line((f"{now - cut.limit:,} fewer", QUIET))
        )
    return Group(line(("Descriptions to shorten", "bold"), ("  in characters", QUIET)), table)


def _marked(description: str, stems: frozenset[str]) -> Text:
    text = line(description)
    for token in terms(text.plain):
        if token.stem in stems:
            text.stylize(f"bold underline {DOUBT}", token.start, token.end)
    return text


def _routes(pair: Pair) -> Table:
    table = grid(columns=5, gap=2)
    table.add_row(
        *(
            line((title, QUIET))
            for title in ("Runs meant for", *(f"→ {name}" for name in pair.names), "→ another", "→ none")
        )
    )
    for owner, went in (pair.routes or {}).items():
        others = sum(count for name, count in went.items() if name not in (*pair.names, ""))
        own = (line((str(went.get(name, 0)), BAD if name != owner and went.get(name) else "")) for name in pair.names)
        table.add_row(line(owner), *own, line(str(others)), line(str(went.get("", 0))))
    return table


def _contests(contests: Sequence[Contest]) -> RenderableType:
    table = grid(columns=2, gap=2)
    for each in contests[:_MOST_CONTESTS]:
        own, other = (
            f"{round(p * each.runs)}/{each.runs}" if each.runs else f"~{p:.0%}" for p in (each.to_owner, each.to_rival)
        )
        table.add_row(
            line(("✖", BAD)),
            line(shorten(each.prompt, 160), (f"\nfor {each.owner} {own}, but {each.rival} {other}", QUIET)),
        )
    more = [line((f"and {len(contests) - _MOST_CONTESTS} more", QUIET))] * (len(contests) > _MOST_CONTESTS)
    return Group(line(("Contested requests", "bold")), table, *more)
