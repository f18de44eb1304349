"""New descriptions without a model, from the author's own words. Proposing nothing is a good answer."""

from skilldoctor.repair.keyless.opening import is_thin
from skilldoctor.repair.keyless.proposer import propose

__all__ = ["is_thin", "propose"]
