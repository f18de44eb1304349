"""The many names that authors and their tools give to the same few things. Keys are compared after `fold`."""

import re

from skilldoctor.specs.nodes import fold

# A list of `text` or `message` may be anybody's data; a list of `prompt` or `query` is meant as a spec.
PLAINLY_PROMPT = ("prompt", "query", "user_prompt", "user_query")
PROMPT = (
    *PLAINLY_PROMPT,
    *("q", "user_message", "user_input", "user_request", "input", "utterance", "request", "question", "message"),
    *("task", "text", "phrase", "prompts", "queries"),
)

_VERBS = ("trigger", "fire", "activate", "invoke", "load", "match", "use", "route")
LABEL = (
    *(f"should_{verb}{skill}" for verb in _VERBS for skill in ("", "_skill")),
    *("expected_trigger", "expect_trigger", "expects_trigger", "expected_to_trigger", "trigger_expected"),
    *("expected_triggered", "expected_activation", "expect_activation", "is_positive", "trigger"),
)
INVERSE_LABEL = tuple(f"should_not_{verb}" for verb in _VERBS)
# These hold a label in some files, and prose or a category in others.
MAYBE_LABEL = (
    *("expected", "expect", "label", "expected_result", "expected_behavior", "expectation", "triggers", "fires"),
    *("positive", "polarity", "side", "kind", "type", "class", "category"),
)
ROUTE = ("expected_skill", "expect_skill", "expected_skills", "target_skill", "expected_route", "route_to")
NO_SKILL = frozenset({"", "none", "null", "noskill", "n/a"})

# What a row may say about its prompt, beside the label.
MARKS = ("pinned", "origin")

ASSERTIONS = ("assert", "assertions", "asserts", "expectations", "checks", "graders", "criteria", "rubric")
EXPECTED = (
    *("expected_output", "expected_behavior", "expected_behaviour", "expected_behaviors", "expected_outcome"),
    *("expected_result", "expected_answer", "success_criteria", "expected"),
)
TEXT_CHECKS = {
    "pattern": ("pattern", "patterns", "regex", "matches", "must_match"),
    "not_pattern": ("not_pattern", "not_patterns", "not_regex", "not_matches", "must_not_match", "regex_not"),
    "contains": (
        *("contains", "icontains", "must_contain", "should_contain", "includes", "must_include", "contains_all"),
        *("output_contains", "expected_contains"),
    ),
    "not_contains": (
        *("not_contains", "not_icontains", "must_not_contain", "should_not_contain", "does_not_contain", "excludes"),
        *("must_not_include", "output_not_contains", "expected_not"),
    ),
}
CHECKS = (*ASSERTIONS, *(key for keys in TEXT_CHECKS.values() for key in keys))
EXPECTATIONS = frozenset(map(fold, (*LABEL, *INVERSE_LABEL, *MAYBE_LABEL, *ROUTE, *CHECKS, *EXPECTED, "skill")))

# What a tool adds when it saves a run: such a list repeats the prompts, and is no spec.
RESULT = ("trigger_rate", "trigger_count", "pass_rate", "passed", "did_trigger", "actual", "with_skill")

# Each pair is a label and its opposite, so that a new row can speak as the file does.
LABEL_PAIRS = (
    *(("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "0"), ("1.0", "0.0"), ("1.00", "0.00")),
    *(("positive", "negative"), ("pos", "neg"), ("trigger", "no-trigger"), ("triggered", "not_triggered")),
    *(("should_trigger", "should_not_trigger"), ("fire", "no_fire"), ("activate", "no_activate")),
    *(("trigger", "skip"), ("trigger", "not_trigger"), ("positive", "near_miss"), ("match", "no_match")),
    # A spreadsheet saves its booleans in the language that it runs in.
    *(("wahr", "falsch"), ("vrai", "faux"), ("verdadero", "falso"), ("verdadeiro", "falso"), ("vero", "falso")),
    *(("waar", "onwaar"), ("истина", "ложь"), ("ja", "nein"), ("oui", "non"), ("sí", "no"), ("是", "否")),
)
_LABELS = {fold(word): word == pair[0] for pair in LABEL_PAIRS for word in pair}

_OF_PROMPTS = r"(prompts?|queries|cases|examples|tests|triggers|phrases|evals)?"
_VERB = "|".join(_VERBS)
_POSITIVE = re.compile(rf"((should|must)({_VERB})|positives?){_OF_PROMPTS}")
_NEGATIVE = re.compile(
    rf"((shouldnot|shouldnt|mustnot|no|non|anti)({_VERB})s?|(hard)?negatives?|nearmiss(es)?|nearneighbou?rs?)"
    + _OF_PROMPTS
)


def label_of(word: str) -> bool | None:
    """Whether a label such as `yes` or `negative` says that the skill should fire. None for any other word."""
    # Folding drops hyphens, and -1 is not 1.
    return None if word.strip().startswith("-") or "?" in word else _LABELS.get(fold(word))


def side_of(key: str) -> bool | None:
    """Whether a list under this key holds prompts that should fire, or ones that should not."""
    if _POSITIVE.fullmatch(fold(key)):
        return True
    return False if _NEGATIVE.fullmatch(fold(key)) else None
