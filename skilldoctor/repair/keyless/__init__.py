"""New descriptions without a model, from the author's own words. Proposing nothing is a good answer."""

from skilldoctor.repair.keyless.proposer import propose
from skilldoctor.repair.keyless.thinness import is_thin

__all__ = ["is_thin", "propose"]
