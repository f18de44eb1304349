"""An offline repair of a large spec: it stops when it is cancelled."""

import asyncio
import threading

import pytest

from skilldoctor.backends.context import RunContext
from skilldoctor.jobs.fixing import fix_job
from skilldoctor.matching import estimator
from skilldoctor.repair.proposer_input import RepairOptions
from skilldoctor.skill.load import load
from skilldoctor.specs.model import Prompt, Spec
from skilldoctor.triggers.target import EvalTarget
from skilldoctor.util.threads import run_in_thread
from tests.support import write_skill


@pytest.fixture
def job(tmp_path):
    skill = load(write_skill(tmp_path, "kitchen", "Applies the house method."))
    prompts = tuple(Prompt(f"Scale recipe {number}", number % 2 == 0) for number in range(200))
    return fix_job(EvalTarget(skill, Spec(prompts=prompts), (), lambda _: Spec()), RunContext(), RepairOptions())


def on_each_prompt(monkeypatch, act):
    match, calls = estimator.match_skill, []
    monkeypatch.setattr(estimator, "match_skill", lambda *args: (calls.append(act()), match(*args))[1])
    return calls


async def test_escape_stops_it_at_the_next_prompt(job, monkeypatch):
    started, cancelled = threading.Event(), threading.Event()
    calls = on_each_prompt(monkeypatch, lambda: (started.set(), cancelled.wait(20)))
    task = asyncio.create_task(run_in_thread(job.run))
    await asyncio.to_thread(started.wait, 20)
    task.cancel()
    asyncio.get_running_loop().call_later(0.02, cancelled.set)
    with pytest.raises(asyncio.CancelledError):
        await task
    assert len(calls) == 1


async def test_ctrl_c_stops_it_at_the_next_prompt(job, monkeypatch):
    calls = on_each_prompt(monkeypatch, lambda: asyncio.current_task().cancel())
    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(job.run())
    assert len(calls) == 1
