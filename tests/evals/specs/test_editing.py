import random
from dataclasses import astuple, replace

import pytest

from skilldoctor.errors import UserError
from skilldoctor.evals.specs import (
    Origin,
    Prompt,
    add_prompts,
    change_prompt,
    load_spec,
    remove_prompt,
    revert,
)
from tests.evals.specs.samples import FIRES, QUIET, SAVINGS, SHAPES, write

TEXTS = ['say: "né", #1; [ok]', "no", "two\nlines", "it's, plain", "Fix #12", "- a | b", "# not a comment", "&x *y"]
MORE_SHAPES = {
    "draft.yaml": f"draft: true\norigin: skill\n\ntrigger:\n  positive:\n    - {FIRES}\n  negative:\n    - {QUIET}\n",
    "groups.yaml": f"positive:\n  direct:\n    - {FIRES}\nnegative:\n  near: [{QUIET}]\n",
    "odd.yaml": "positive:\n  - Fix ticket #7 now\n  - Translate this: hi\n  - |\n    a\n    b\nnegative:\n  - |\n    c",
    "twice.yaml": f"positive:\n- {FIRES}\n- {{prompt: {FIRES}, pinned: true}}\nnegative:\n",
    "named.json": f'{{"examples": [{{"prompt": "{FIRES}", "should_trigger": true}}]}}',
    "pairs.csv": f'"Positive","Negative"\n"{FIRES}","{QUIET}"\n"a\nb"\n',
}


def states(path):
    return {astuple(prompt) for prompt in load_spec(path, "chaser").prompts}


def edit_at_random(chance, path, spare=()):
    """Make one edit, check that it reads back, and return its changes."""
    spec = load_spec(path, "chaser")
    editable = [prompt for prompt in spec.prompts if prompt.text not in spare]
    unused = [text for text in TEXTS if text not in {prompt.text for prompt in spec.prompts}]
    fresh = Prompt(
        chance.choice(unused or ["last"]), chance.random() < 0.5, chance.random() < 0.5, chance.choice([*Origin])
    )
    old, action = chance.choice(editable or [None]), chance.random()
    wanted = states(path)
    if old is None or (unused and action < 0.2):
        changes = add_prompts(path, [fresh], "chaser")
        wanted.add(astuple(fresh))
    elif action < 0.45 or not unused:
        changes = remove_prompt(spec, old, "chaser")
        wanted.remove(astuple(old))
    else:
        keys = chance.sample(["text", "should_trigger", "pinned", "origin"], chance.randint(1, 3))
        new = replace(old, **{key: getattr(fresh, key) for key in keys})
        changes = change_prompt(spec, old, new, "chaser")
        wanted = wanted - {astuple(old)} | {astuple(new)}
    assert states(path) == wanted
    return changes


@pytest.mark.parametrize("name", [*SHAPES, *MORE_SHAPES])
def test_random_edits_read_back_and_revert_restores_the_bytes(tmp_path, name):
    chance = random.Random(name)
    spare = (FIRES, QUIET) if name == "several.json" else (QUIET,) if name == "routing.jsonl" else ()
    for saving in SAVINGS[:3]:
        path = write(tmp_path, name, (SHAPES | MORE_SHAPES)[name], saving)
        before = path.read_bytes()
        changes = [change for _ in range(10) for change in edit_at_random(chance, path, spare)]
        assert path.read_bytes().startswith(saving[0].encode(saving[1]))
        revert(changes)
        assert path.read_bytes() == before
