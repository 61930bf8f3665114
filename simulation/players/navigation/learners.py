"""The models as players of one game after another, as the roster wants them."""

from collections.abc import Iterable

from simulation.games.record import Record, Run, Setup
from simulation.players.navigation import controller
from simulation.players.navigation.episodes import field_of, fields_for, run_of, seed_for
from simulation.players.navigation.policy import sail


class Expert:
    """The upper baseline. It tunes its cutoffs before its first game, in minefields of its own."""

    def __init__(self, seed: int, earlier: Iterable[Record] = ()) -> None:
        self._seed = seed
        self._cutoffs: dict[str, controller.Cutoffs] = {}

    def play(self, setup: Setup) -> Run:
        task = repr(sorted(setup.parameters.items()))
        if task not in self._cutoffs:
            fields = fields_for(f"tune {self._seed}", setup.parameters, controller.TUNING_EPISODES)
            self._cutoffs[task] = controller.tuned(fields, self._seed).cutoffs
        policy = controller.Controller(self._cutoffs[task], seed_for(self._seed, setup.seed))
        return run_of(sail(policy, field_of(setup)), setup)
