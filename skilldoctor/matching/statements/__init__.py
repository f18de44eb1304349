"""What an author says about when to use a skill: trigger statements, and the requests that they quote."""

from skilldoctor.matching.statements.finding import Line, Statement, find_statements
from skilldoctor.matching.statements.labels import Kind
from skilldoctor.matching.statements.quoted import counter_examples, examples

__all__ = ["Kind", "Line", "Statement", "counter_examples", "examples", "find_statements"]
