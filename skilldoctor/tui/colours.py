"""The views that the app shares with the commands use a terminal's named colours. These are their shades in the app."""

from rich.terminal_theme import TerminalTheme


def _shades(background: str, foreground: str, named: str) -> TerminalTheme:
    """`named` is black, red, green, yellow, blue, magenta, cyan and white."""
    back, fore, *rest = (
        (int(c[:2], 16), int(c[2:4], 16), int(c[4:], 16)) for c in (background, foreground, *named.split())
    )
    return TerminalTheme(back, fore, rest)


DARK = _shades("121212", "e0e0e0", "282828 f47070 70c88c e8b860 6ea8fe c88ce6 68c4dc e0e0e0")
LIGHT = _shades("e0e0e0", "1e1e1e", "1e1e1e b02028 146e38 8c5800 1450b4 7832a0 006482 e0e0e0")
