"""One skill's story for the repair tests: its texts, its prompts, and a scripted model that knows them."""

from tests.loopback import skill_call, structured, text

OLD = "Works out the arithmetic of dough for a small bakery."
GOOD = "Scales bread recipes: by weight. Use when the user wants more loaves #2."
SHORT = "Scales bread recipes. Use for more loaves."
GREEDY = "Scales recipes and does much else besides in the kitchen."
WANTED = [f"wanted request number {n}." for n in range(10)]
UNWANTED = [f"other request number {n}." for n in range(10)]
HARDER = [f"indirect need number {n}." for n in range(10)]
CLOSER = [f"closer miss number {n}." for n in range(10)]
COMPLAINT = "twice as many rolls for Sunday"


def agent(*proposals, **takes):
    """Proposes these texts in turn, and drafts when asked. Each keyword says which prompts that text draws."""
    everything = [*WANTED, *HARDER, COMPLAINT]
    draws = {
        OLD: takes.get("old", WANTED[:1]),
        GOOD: takes.get("good", everything),
        SHORT: takes.get("short", everything),
        GREEDY: WANTED + UNWANTED,
    }
    queue = list(proposals)

    def script(request):
        if is_draft(request):
            sides = (HARDER, CLOSER) if WANTED[0] in request.text else (WANTED, UNWANTED)
            return structured(dict(zip(("positive", "negative"), sides, strict=True)))
        if request.schema:
            return structured({"description": queue.pop(0) if len(queue) > 1 else queue[0], "reason": "Says when."})
        fires = "bread skill" in request.prompt or request.prompt in draws.get(request.listing["bread"], draws[OLD])
        return skill_call("bread") if fires else text("Gladly.")

    return script


def is_draft(request):
    return bool(request.schema) and "positive" in request.schema["properties"]


def drafts(server):
    return [request for request in server.requests if is_draft(request)]


def proposals(server):
    return [request for request in server.requests if request.schema and not is_draft(request)]
