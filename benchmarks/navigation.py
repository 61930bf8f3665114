"""Times Navigation's reproduction and its models.

Run it from the project's folder: .venv/bin/python -m benchmarks.navigation PART
"""

import argparse
import tempfile
import time

from benchmarks.sweeps import by_command, measure
from simulation import compiled
from simulation.games.record import new_setup
from simulation.players.roster import models_for
from tests.support.server import HEXLAB

# About what one person plays in the bundled study.
EPISODES = 500


def protocol() -> None:
    by_command("One repetition", "reproduce", "navigation", "--runs=1")
    by_command("The paper's protocol", "reproduce", "navigation")


def people() -> None:
    for players, episodes in ((1, 25), (7, EPISODES)):
        with tempfile.TemporaryDirectory() as export:
            size = f"{players} × {episodes} episodes"
            play = f"--play=navigation:{episodes}", f"--runs={players}", "--model=q-focus"
            measure(f"Simulating {size}", HEXLAB, "simulate", *play, f"--out={export}")
            arguments = "reproduce", "navigation", "--runs=1", f"--people={export}"
            by_command(f"One repetition, with {size}", *arguments)


def models() -> None:
    setups = [new_setup("navigation", seed=seed) for seed in range(EPISODES)]
    expert = next(m for m in models_for("navigation") if m.name == "controller").start(0)
    records = [expert.play(setup).record() for setup in setups]
    print(f"{'CPU s to play beside episode':<44}{10:>6}{EPISODES:>6}")
    for model in models_for("navigation"):
        print(f"{model.label:<44}", end="")
        for number in (10, EPISODES):
            start = time.process_time()
            model.start(0, records[: number - 1]).play(setups[number - 1])
            print(f"{time.process_time() - start:6.2f}", end="")
        print()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (protocol, people, models)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    chosen = parts[parser.parse_args().part]
    print(f"The simulation is {compiled.description()}.")
    chosen()
