"""Rules that run only for a rubric that names them. Most skills have no need to pass these."""

from functools import partial

from skilldoctor.checks.registry import rule

publishing_rule = partial(rule, "publishing", opt_in=True)
