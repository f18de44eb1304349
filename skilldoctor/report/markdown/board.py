"""A leaderboard as the tables of a README."""

from skilldoctor.report.markdown.escaping import escape, table
from skilldoctor.report.view.board import EMPTY, HEADINGS, NUMBER_COLUMNS, Rankings, cells, title


def rankings_markdown(rankings: Rankings) -> str:
    blocks = []
    for rubric, ranked in rankings.items():
        rows = ([escape(cell) for cell in cells(*row)] for row in ranked)
        blocks += [f"**{escape(title(rubric))}**", table(HEADINGS, rows, NUMBER_COLUMNS)]
    return "\n\n".join(blocks) or EMPTY
