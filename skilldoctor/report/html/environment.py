"""The one Jinja environment. Whatever a template prints is masked and escaped, unless it is `Markup` already."""

import base64
import hashlib
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from skilldoctor import __version__
from skilldoctor.report.language import language
from skilldoctor.report.safe import safe

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup

_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


def render(template: str, lang: str = "en", **context: object) -> str:
    """Templates translate with `_("English")`."""
    return environment(lang).get_template(template).render(context)


@cache
def environment(lang: str) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    made.globals.update(_=language(lang), version=__version__, asset=_asset, digest=_digest)
    made.filters.update(prose=_prose, percent="{:.0%}".format, figure=lambda number: f"{round(number, 1):g}")
    return made


def _text(value: object) -> object:
    from markupsafe import Markup

    return value if isinstance(value, Markup | int | float) else _plain("" if value is None else str(value))


@lru_cache(maxsize=4096)
def _plain(text: str) -> "Markup":
    return _escaped(safe(text))


def _escaped(text: str) -> "Markup":
    from markupsafe import Markup, escape

    # A page can be printed into a CI log, whose runner obeys `::` and `##[`.
    return Markup(str(escape(text)).replace("::", "&#58;:").replace("#[", "&#35;[").replace("#vso[", "&#35;vso["))


@lru_cache(maxsize=4096)
def _prose(text: str) -> "Markup":
    """What a message puts in backticks is set as code."""
    from markupsafe import Markup

    return Markup(_CODE.sub(r"<code>\1</code>", str(_plain(text))))


def _asset(name: str) -> "Markup":
    """One of our own stylesheets or scripts, to be set in the page."""
    from markupsafe import Markup

    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(script: str) -> "Markup":
    """How a content security policy names the one script that may run."""
    from markupsafe import Markup

    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'")
