"""A skill with cases, and a scripted model that does better with it."""

import json

from tests.loopback import structured, text
from tests.support import write_skill

SECRET_METHOD = "Count the days from the invoice date."
BODY = f"# Dates\n\n{SECRET_METHOD}\n"
ANTHROPIC = ("--backend", "anthropic", "--yes")
JSON = ("--format", "json")


def case(number, *more, **fields):
    wanted = {"desc": "names the due date", "pattern": "due (on|by)"}
    return {"id": f"hint-{number}", "prompt": f"When is invoice {number} payable?", "assert": [wanted, *more]} | fields


def prose_case(number):
    return case(number, **{"assert": ["The tone is polite"]})


def write_cases(parent, cases=None, *, body=BODY, extra=""):
    skill = write_skill(parent, "chaser", "Chases invoices. Use when one is overdue.", body=body, extra=extra)
    (skill / "evals").mkdir(exist_ok=True)
    spec = {"pass": list(map(case, range(6))) if cases is None else cases}
    (skill / "evals" / "spec.json").write_text(json.dumps(spec), encoding="utf-8")
    return skill


def has_skill(request):
    return SECRET_METHOD in request.system


def helped(request):
    return text("Kindly note that it is due on Friday." if has_skill(request) else "Soon.")


def rulings(request, **mark):
    """The same mark for everything that the judge was asked."""
    return structured({key: {"reason": "Because."} | mark for key in request.schema["properties"]})


def judged(request):
    return rulings(request, passed="Kindly" in request.prompt) if request.schema else helped(request)
