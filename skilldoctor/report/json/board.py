"""A leaderboard as JSON."""

from collections.abc import Sequence

from skilldoctor.leaderboard.board import Board, BoardEntry
from skilldoctor.leaderboard.submissions import SubmissionResult
from skilldoctor.report.json.documents import Document
from skilldoctor.report.view.board import Rankings, ranks


def rankings_document(board: Board, rankings: Rankings) -> Document:
    skills = [_entry(entry) | {"rank": rank} for ranked in rankings.values() for rank, entry in ranked]
    return {"board": str(board.path), "skills": skills}


def decisions_document(board: Board, decisions: Sequence[SubmissionResult], skipped: Sequence[str]) -> Document:
    rank_of = ranks(board)
    skills = [
        {
            **_entry(each.entry),
            "path": each.skill.origin or str(each.skill.path),
            "status": each.status.value,
            "rank": rank_of.get(each.entry),
            "duplicate_of": each.original and _entry(each.original.entry) | {"likeness": each.original.likeness},
        }
        for each in decisions
    ]
    duplicate = any(each.original for each in decisions)
    return {"board": str(board.path), "duplicate": duplicate, "skills": skills, "skipped": list(skipped)}


def _entry(entry: BoardEntry) -> Document:
    return {
        "name": entry.plain_name,
        "repository": entry.repository,
        "source": entry.source,
        "author": entry.author,
        "rubric": entry.rubric,
        "score": entry.overall_score,
        "grade": entry.tier,
        "gate": entry.gate,
        "hash": entry.hash,
        "submitted_at": entry.submitted_at,
    }
