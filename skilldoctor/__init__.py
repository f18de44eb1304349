"""See why an Agent Skill does not fire, measure it, and stage a fix.

The command line and its JSON are the public interface. Every module of this package is internal.
"""

__version__ = "0.1.0"
