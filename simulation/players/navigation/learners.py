"""The models as players of one game after another, as the roster wants them."""

import random
from collections.abc import Iterable, Iterator

from simulation.games.navigation_rules import NAVIGATION
from simulation.games.record import Record, Run, Setup
from simulation.players.navigation import controller
from simulation.players.navigation.categories import Summary
from simulation.players.navigation.episodes import (
    episode_of,
    field_of,
    fields_for,
    run_of,
    seed_for,
)
from simulation.players.navigation.family import Member, Training
from simulation.players.navigation.policy import Chooser, Episode, sail
from simulation.players.navigation.tabula_rasa import TabulaRasa


class Explorer:
    """An M or Q model. As in the paper, it learns from random play and never from its own.

    It wanders once through each minefield after its game there. It learns in batches, afresh
    whenever those episodes have grown by a tenth, since doing so for each of a session's hundreds
    would take minutes.
    """

    def __init__(
        self, member: Member, summary: Summary, seed: int, earlier: Iterable[Record] = ()
    ) -> None:
        self._member = member
        self._summary = summary
        self._seed = seed
        self._wanderer = Chooser(seed)
        self._episodes: list[Episode] = []
        self._batch = 0
        self._policy: Chooser | None = None
        for record in _of_navigation(earlier):
            self._wander(record.setup)

    def play(self, setup: Setup) -> Run:
        if self._policy is None:
            training = Training(self._episodes[: self._batch])
            self._policy = training.model(self._member, self._summary, self._seed)
        # So that a game is the same whether the earlier ones were played or only practised.
        seed = seed_for(self._seed, len(self._episodes), setup.seed)
        self._policy.draw = random.Random(seed).random
        run = run_of(sail(self._policy, field_of(setup)), setup)
        self._wander(setup)
        return run

    def _wander(self, setup: Setup) -> None:
        self._episodes.append(sail(self._wanderer, field_of(setup)))
        if 10 * len(self._episodes) >= 11 * self._batch:
            self._batch, self._policy = len(self._episodes), None


class Understudy:
    """An M model whose action models are learned from a person's earlier games alone."""

    def __init__(
        self, member: Member, summary: Summary, seed: int, earlier: Iterable[Record] = ()
    ) -> None:
        training = Training(map(episode_of, _of_navigation(earlier)))
        self._policy = training.model(member, summary, seed)

    def play(self, setup: Setup) -> Run:
        return run_of(sail(self._policy, field_of(setup)), setup)


class Novice:
    """The tabula rasa learner, which learns as it plays."""

    def __init__(self, seed: int, earlier: Iterable[Record] = ()) -> None:
        self._learner = TabulaRasa(seed)
        for record in _of_navigation(earlier):
            self._learner.practise(field_of(record.setup))

    def play(self, setup: Setup) -> Run:
        return run_of(self._learner.practise(field_of(setup)), setup)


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


def _of_navigation(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if record.setup.game == NAVIGATION.name)
