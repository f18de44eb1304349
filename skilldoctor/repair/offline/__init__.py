"""New descriptions without a model: the old one, followed by the author's own words. It often proposes nothing."""

from skilldoctor.repair.offline.proposer import propose

__all__ = ["propose"]
