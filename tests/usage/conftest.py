import pytest


@pytest.fixture
def usage(cli):
    return lambda *args: cli("usage", *args, "--format", "json").json


@pytest.fixture
def outcomes(usage):
    return lambda *args: [(event["outcome"], event["prompt"]) for event in usage(*args)["events"]]
