"""Times simulations, forecasts and reproductions, by command and from Python, small and large.

Run it from the project's folder: .venv/bin/python -m benchmarks.sweeps PART
Each case is a new process, so its time includes starting Python. Memory is that of the largest
process, and CPU time is that of all.
"""

import argparse
import sys
import tempfile
import time

import gymnasium

import simulation.environment  # noqa: F401
from app.study.studyfile import bundled_paths
from benchmarks.timing import cost_of
from simulation import compiled
from simulation.games.catalogue import ALL_RULES
from simulation.replication.catalogue import REPRODUCTIONS
from tests.support.server import HEXLAB

STEPS = 20_000


def measure(label: str, *command: object) -> float:
    """Returns the CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        clock_s, cpu_s, peak_mb = cost_of(*command, cwd=folder)
    print(f"{label:<52}{clock_s:7.1f} s {cpu_s:7.1f} CPU s {peak_mb:5.0f} MB")
    return cpu_s


def by_command(label: str, *arguments: object) -> float:
    return measure(f"{label}, command", HEXLAB, *arguments, "--out=out")


def from_python(label: str, call: str) -> float:
    script = f"from hexlab import *; {call}, workers=Workers())"
    return measure(f"{label}, Python", sys.executable, "-c", script)


def simulate() -> None:
    for runs, games in ((1, 1), (100, 20)):
        label = f"YouTurn, {runs} × {games} games"
        call = f"simulate([Block(game='youturn', count={games})], {runs}"
        by_command(label, "simulate", f"--play=youturn:{games}", f"--runs={runs}")
        from_python(label, f"{call}, out='out'")
        from_python(f"{label} with no export", call)


def forecast() -> None:
    for name, runs in (("demo", 1), ("experiment-2", 20)):
        label, path = f"The study {name}, --runs {runs}", bundled_paths()[name]
        by_command(label, "simulate", f"--study={path}", f"--runs={runs}")
        from_python(label, f"forecast({str(path)!r}, 'out', {runs}")


def reproduce() -> None:
    for runs in (1, 100):
        label = f"Experiment 1, --runs {runs}"
        cpu_s = by_command(label, "reproduce", "experiment-1", f"--runs={runs}")
        from_python(label, f"reproduce('experiment-1', 'out', {runs}")
    start = time.process_time()
    for condition in REPRODUCTIONS["experiment-1"].conditions:
        for career in map(condition.career, range(runs)):
            for _, _, run in career.played_by(career.pilot()):
                run.outcome()
    alone_s = time.process_time() - start
    print(f"The same games alone: {alone_s:.1f} CPU s, or {alone_s / cpu_s:.0%} of the command's")


def memory() -> None:
    for runs in (30, 300, 3000):
        by_command(f"simulate, --runs {runs}", "simulate", "--play=youturn:1", f"--runs={runs}")
    for runs in (10, 100, 300):
        arguments = ("reproduce", "experiment-1", "--seconds=2", f"--runs={runs}")
        by_command(f"Experiment 1 with short games, --runs {runs}", *arguments)


def environments() -> None:
    for rules in ALL_RULES:
        env = gymnasium.make(f"hexlab/{rules.name}-v{rules.version}")
        env.reset(seed=0)
        env.action_space.seed(0)
        actions = [env.action_space.sample() for _ in range(STEPS)]
        start = time.process_time()
        for action in actions:
            if env.step(action)[2]:
                env.reset()
        print(f"{rules.name:<12}{STEPS / (time.process_time() - start):9,.0f} steps a CPU second")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (simulate, forecast, reproduce, memory, environments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    chosen = parts[parser.parse_args().part]
    print(f"The simulation is {compiled.description()}.")
    chosen()
