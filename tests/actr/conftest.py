import json

import pytest

from simulation.actr.mind import Mind
from simulation.actr.notation import parse
from simulation.actr.rule import Rule
from simulation.actr.settings import Settings


@pytest.fixture(scope="session")
def reference(shared_data):
    """Outputs of Lisp ACT-R 7.27.7."""
    return json.loads((shared_data / "actr-reference-values.json").read_text())


def _new_mind(rules=None, facts=(), seed=0, rewards=None, **settings):
    """Rules are given as texts by name, with ";" between lines, and start at utility 9."""
    made = [
        Rule(name, parse(text.replace(";", "\n")), 9.0, (rewards or {}).get(name))
        for name, text in (rules or {}).items()
    ]
    mind = Mind(Settings(**settings), made, facts, str(seed))
    mind.begin_episode(tracing=True)
    return mind


@pytest.fixture(scope="session")
def new_mind():
    return _new_mind


@pytest.fixture(scope="session")
def firings():
    def fired(mind):
        lines = [(line.time_ms, *line.event.split()) for line in mind.scheduler.trace]
        return [(line[0], line[2]) for line in lines if line[1] == "fired"]

    return fired
