"""A first eval spec for a skill that has none."""

from skilldoctor.evals.drafting.modelled import draft_with_model, drafting_question
from skilldoctor.evals.drafting.offline import draft_offline

__all__ = ["draft_offline", "draft_with_model", "drafting_question"]
