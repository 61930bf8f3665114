"""How fast the model runs, with compilation, the Controller, recording and measures all on.

Run it from the project's folder: .venv/bin/python benchmarks/model_speed.py

The ratio to Lisp ACT-R is stated against a loop timed in the same run, so that it holds on a busy
or a slower machine. Lisp ACT-R 7.27 took 0.2 s for a three-minute game with a model of this
shape, which was 3.7 times the loop on that machine.
"""

import math
import resource
import sys
import time
from statistics import fmean

from simulation import compiled
from simulation.games.contract import TICKS_PER_S
from simulation.games.record import new_setup
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL, Traits, population

LISP_GAME_IN_LOOPS = 3.7
GAME_S = new_setup("youturn").parameters["ticks"] / TICKS_PER_S


def loop_s() -> float:
    timings = []
    for _ in range(5):
        start, x = time.process_time(), 0.0
        for i in range(1_000_000):
            x = math.sqrt(x + i)
        timings.append(time.process_time() - start)
    return min(timings)


def game_times_s(traits: Traits, seed: int, game: str, count: int) -> list[float]:
    """CPU time for each game. The first includes making the model."""
    marks = [time.process_time()]
    pilot = Pilot(traits, seed)
    for number in range(count):
        pilot.play(new_setup(game, seed=seed * count + number)).outcome()
        marks.append(time.process_time())
    return [marks[number + 1] - marks[number] for number in range(count)]


def peak_memory_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1024 / (1024 if sys.platform == "darwin" else 1)


def main() -> None:
    models = 100 if compiled.is_compiled() else 5
    print(f"The simulation is {compiled.description()}.\n\n{models} models, 20 games each")
    print("game      ms a game  simulated s a CPU s  times Lisp  peak MB: halfway, at the end")
    for game in sorted(PLAYABLE):
        lisp_game_s = LISP_GAME_IN_LOOPS * loop_s()
        means_s, peaks_mb = [], []
        for seed, traits in enumerate(population(models)):
            means_s.append(fmean(game_times_s(traits, seed, game, 20)))
            peaks_mb.append(peak_memory_mb())
        game_s = fmean(means_s)
        print(
            f"{game:<9} {game_s * 1000:9.1f} {GAME_S / game_s:20,.0f} {lisp_game_s / game_s:11.1f}"
            f" {peaks_mb[models // 2]:17.0f}, {peaks_mb[-1]:.0f}"
        )
    print("\nLong practice: ms a game\ngame      11-30  91-110  181-200")
    for game in sorted(PLAYABLE):
        runs = [game_times_s(TYPICAL, seed, game, 200) for seed in range(max(1, models // 20))]
        ms = [1000 * fmean(fmean(run[at : at + 20]) for run in runs) for at in (10, 90, 180)]
        print(f"{game:<9} {ms[0]:5.1f} {ms[1]:7.1f} {ms[2]:8.1f}")


if __name__ == "__main__":
    main()
