"""Each command that calls a model, against a running server that speaks both APIs, such as Ollama.

    make test-live URL=http://127.0.0.1:11434 MODEL=qwen3

The model may be weak, so no rate is asserted: a run must give a result, or say what to do.
"""

import json
import os
import re
import subprocess
import sys

import pytest

from skilldoctor.config import SETTINGS_FILE
from skilldoctor.util.paths import config_folder
from tests.loopback import KEY
from tests.support import write_skill, write_spec

pytestmark = pytest.mark.live

ADVICE = re.compile(r"\b(?:Try|Check|Raise|Choose|Pass|Set|Run)\b")
COMMANDS = {
    "bench": ["--runs", "1"],
    "eval": ["--runs", "1"],
    "fix": ["--runs", "1"],
    "prompts": [],
    "review": [],
}


@pytest.fixture
def skill(tmp_path):
    description = "Gives the steeping time of a tea. Use when the user asks how long to brew tea."
    folder = write_skill(tmp_path, "tea-timer", description, body="Steep green tea for 2 minutes, and black for 4.\n")
    wanted = [f"How long do I steep {kind} tea?" for kind in ("green", "black", "white", "mint")]
    unwanted = ["Name a big river", "What is 2 + 2?", "Say hello in French", "Name a red fruit"]
    case = {"prompt": "How long do I steep green tea? Be brief.", "assert": [{"desc": "says 2", "pattern": "2|two"}]}
    write_spec(folder, wanted, unwanted, **{"pass": [case]})
    return folder


@pytest.mark.parametrize("backend", ["openai", "anthropic"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_gives_a_result_or_says_what_to_do(skill, command, backend):
    url, model = os.environ.get("LIVE_URL", "").rstrip("/").removesuffix("/v1"), os.environ.get("LIVE_MODEL")
    assert url and model, "name a server and a model: make test-live URL=... MODEL=..."
    seconds, tokens = os.environ.get("LIVE_SECONDS", "600"), int(os.environ.get("LIVE_TOKENS", "8000"))
    # A weak model can run on for thousands of tokens. At this made-up price, the cap on cost is a cap on them.
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / SETTINGS_FILE).write_text(f"[prices]\n{json.dumps(model)} = [0, 1000]\n", encoding="utf-8")
    options = ["--backend", backend, "--model", model, "--concurrency", "1", "--max-cost", str(tokens / 1000), "--yes"]
    server = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": KEY,
    }
    ran = subprocess.run(
        [sys.executable, "-m", "skilldoctor", command, skill, *options, *COMMANDS[command]],
        env=os.environ | server | {"SKILLDOCTOR_DEBUG": "1", "SKILLDOCTOR_TIMEOUT": seconds},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=int(seconds) + 30,
        check=False,
    )
    print(f"\n{command} on {backend} exited {ran.returncode}\n{ran.stdout}{ran.stderr}")
    assert "Traceback" not in ran.stderr
    assert "the server answered" not in ran.stderr and "cannot reach" not in ran.stderr, "the model was not reached"
    if ran.returncode in (0, 1):
        assert ran.stdout.strip()
    else:
        assert ran.returncode == 2 and ADVICE.search(ran.stdout + ran.stderr)
