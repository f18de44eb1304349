"""A scan as one page: a skill, or a library that can be sorted and filtered."""

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.registry import all_rules
from skilldoctor.report import view
from skilldoctor.report.formats import Style
from skilldoctor.report.html.environment import render
from skilldoctor.report.panels import STATUS_TONES, status_name
from skilldoctor.report.places import excerpt
from skilldoctor.scan.scanner import Scan

_HELPERS = (excerpt, view.no_proof, view.severity_name, status_name, view.tone, view.tone_of)


def as_html(scan: Scan, style: Style) -> str:
    return page(view.view(scan, style))


def page(shown: view.View) -> str:
    helpers = {helper.__name__: helper for helper in _HELPERS}
    template = "library.html" if shown.is_library else "skill.html"
    tables = {"rules": all_rules(), "severities": list(Severity), "tones": STATUS_TONES}
    return render(template, shown.words.code, shown=shown, **tables, **helpers)
