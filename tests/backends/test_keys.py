"""These keys are those of release 0.1. If one changes, users pay again for what they have, and lose pending batches."""

import pytest

from skilldoctor.backends.anthropic import AnthropicBackend
from skilldoctor.backends.base import CompletionRequest, Task, Trial
from skilldoctor.backends.budget import Budget
from skilldoctor.backends.keys import completion_key, task_digest, trial_key
from skilldoctor.hosts.listing import ListingEntry
from skilldoctor.skill.snapshot import Skill


@pytest.fixture
def backend():
    return AnthropicBackend(Budget(), "claude-sonnet-5-6")


def test_a_trial_keeps_its_key(backend):
    listing = (ListingEntry("bread", "Bäckt 'Brot'."), ListingEntry("cake", "Bakes cake."))
    trial = Trial("mehr Brötchen", "bread", listing, listing[1:], 2, (("cake", "Steps."),))
    assert trial_key(backend, trial, "0") == "195a129c0de9d2d1535bf6abb85188d31db20c40ff4e19290bcf245b3a3113eb"


def test_a_question_keeps_its_key(backend):
    asked = CompletionRequest('Is it "due"?', "Judge.", {"type": "object"}, 500)
    assert completion_key(backend, asked, 1) == "5982e91d04116ec9da3b9685a5336d4b464c547a50308a4024a096383ca3fb4f"


def test_a_task_keeps_its_digest():
    skill = Skill.from_texts("bread", {"SKILL.md": "Weigh it.", "notes.md": "Grams."})
    task = Task(("Scale it.",), skill, skill.others, ("Bash",), "Be brief.", 3)
    assert task_digest(task) == "10671905978aa47805eafcef659e5da352bd2981ccc91acb412ab46d8bd9e090"
