"""The command line. Each command parses, calls the core and prints."""

from skilldoctor.cli.entry import main

__all__ = ["main"]
