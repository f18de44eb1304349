"""An author's statements of when to use a skill: finding them, and the grammar needed to reword them."""

from skilldoctor.matching.statements.finding import Kind, Statement, find_statements, in_description
from skilldoctor.matching.statements.prose import plain

__all__ = ["Kind", "Statement", "find_statements", "in_description", "plain"]
