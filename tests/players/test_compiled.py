import os
import shutil
import subprocess
import sys

import pytest

from simulation import compiled

PLAY_EVERY_GAME = """
from simulation.games.record import new_setup
from simulation.players import saving
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import population

for seed, traits in enumerate(population(4)):
    pilot = Pilot(traits, seed)
    for game in sorted(2 * list(PLAYABLE)):
        run = pilot.play(new_setup(game, seed=seed))
        print(run.inputs, run.outcome())
    print(saving.dumps(pilot))
"""
WHICH_PATH = "from simulation import compiled; print(compiled.description())"


def output(script, folder=compiled.SOURCE.parent, uncompiled="0"):
    environment = {**os.environ, "HEXLAB_UNCOMPILED": uncompiled}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


@pytest.mark.skipif(not compiled.is_compiled(), reason="needs the build that `make install` makes")
def test_compiled_and_uncompiled_models_play_and_learn_alike_to_the_last_bit():
    where = "from simulation.actr import matcher; print(matcher.__file__)"
    assert compiled.BUILDS in output(where)
    assert output(where, uncompiled="1").endswith("matcher.py")
    same = output(PLAY_EVERY_GAME) == output(PLAY_EVERY_GAME, uncompiled="1")
    assert same  # Compared apart, because a diff of this size takes minutes.


def test_a_build_is_used_only_when_finished_and_made_from_the_present_source(tmp_path):
    source = tmp_path / "simulation"
    shutil.copytree(compiled.SOURCE, source, ignore=shutil.ignore_patterns(compiled.BUILDS))
    build = source / compiled.BUILDS / compiled.build_name()
    build.mkdir(parents=True)
    assert output(WHICH_PATH, tmp_path) == "uncompiled"
    (build / compiled.FINISHED).touch()
    assert output(WHICH_PATH, tmp_path) == "compiled by mypyc"
    with (source / "actr" / "motor.py").open("a") as file:
        file.write("# an edit\n")
    assert output(WHICH_PATH, tmp_path) == "uncompiled"
