"""The pages of a scan and of a paired run. What a template prints is masked and escaped, unless it is `Markup`."""

import base64
import hashlib
import re
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from skilldoctor import __version__
from skilldoctor.bench import funds
from skilldoctor.bench.lift import points
from skilldoctor.bench.result import WEIGHTS, Arm, BenchResult
from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.report.language import load_language
from skilldoctor.report.safe import safe
from skilldoctor.report.view import bench
from skilldoctor.report.view.locations import excerpt
from skilldoctor.report.view.panels import STATUS_TONES, status_name
from skilldoctor.report.view.scan import ScanReport, build_report, no_proof, severity_name
from skilldoctor.report.view.wording import ReportOptions, cost_summary, tone
from skilldoctor.scan.scanner import Scan

_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_HELPERS = {helper.__name__: helper for helper in (excerpt, no_proof, severity_name, status_name, tone)}


def as_html(scan: Scan, options: ReportOptions) -> str:
    return scan_page(build_report(scan, options))


def scan_page(report: ScanReport) -> str:
    """The page of one skill, or of a library that can be sorted and filtered."""
    template = "library.html" if report.is_library else "skill.html"
    tables = {"rules": all_rules(), "severities": list(Severity), "tones": STATUS_TONES}
    return _render(template, report.language.code, report=report, **tables, **_HELPERS)


def bench_page(result: BenchResult) -> str:
    spent = cost_summary(result.cost) if result.cost.model else ""
    return _render(
        "bench.html", result=result, spent=spent, Arm=Arm, weights=WEIGHTS, words=bench, depth=funds, points=points
    )


def _render(template: str, lang: str = "en", **context: object) -> str:
    """Fill a template, which translates with `_("English")`."""
    return _environment(lang).get_template(template).render(context)


@cache
def _environment(lang: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(_=load_language(lang), version=__version__, asset=_asset, digest=_digest)
    environment.filters.update(prose=_prose, percent="{:.0%}".format, figure=lambda number: f"{round(number, 1):g}")
    return environment


def _text(value: object) -> object:
    return value if isinstance(value, Markup | int | float) else _plain("" if value is None else str(value))


@lru_cache(maxsize=4096)
def _plain(text: str) -> Markup:
    escaped = str(escape(safe(text)))
    # A page can be printed into a CI log, whose runner obeys `::` and `##[`.
    return Markup(escaped.replace("::", "&#58;:").replace("#[", "&#35;[").replace("#vso[", "&#35;vso["))


@lru_cache(maxsize=4096)
def _prose(text: str) -> Markup:
    """What a message puts in backticks is set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(_plain(text))))


def _asset(name: str) -> Markup:
    """One of our own stylesheets or scripts, to be set in the page."""
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(script: str) -> Markup:
    """How a content security policy names the one script that may run."""
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'")
