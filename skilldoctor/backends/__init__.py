"""The ways to run a model, and the caps on what a run may spend."""

from skilldoctor.config import DEFAULT_MAX_COST as DEFAULT_MAX_COST
