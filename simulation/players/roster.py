"""Which models can play which game."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Final, Protocol

from simulation.errors import InputError
from simulation.games.record import Record, Run, Setup
from simulation.players.navigation import family, learners
from simulation.players.navigation.categories import Summary
from simulation.players.pilot import PLAYABLE, Pilot
from simulation.players.population import TYPICAL


class Learner(Protocol):
    def play(self, setup: Setup) -> Run:
        """Play one whole game, and keep what is learned from it."""


class Start(Protocol):
    def __call__(self, seed: int, earlier: Iterable[Record] = ()) -> Learner:
        """A learner who has come as far as the person who played the `earlier` games.

        Most models take their own turn at each game's setup; some study the person's inputs. Pass
        all of a person's games, in order. They are read one at a time, so a generator can report
        progress.
        """


@dataclass(frozen=True)
class Model:
    name: str
    label: str
    start: Start
    # Columns of participants.csv that describe it.
    traits: Mapping[str, object] = field(default_factory=dict)
    # Whether it learns from a person's games, and so cannot be simulated alone.
    needs_person: bool = False


def _start_pilot(seed: int, earlier: Iterable[Record] = ()) -> Pilot:
    pilot = Pilot(TYPICAL, seed)
    for record in earlier:
        if record.setup.game in PLAYABLE:
            pilot.play(record.setup)
    return pilot


ACT_R: Final = Model("act-r", "ACT-R", _start_pilot, asdict(TYPICAL))


def _navigators() -> Iterator[Model]:
    for member in family.MEMBERS:
        yield Model(member.name, member.label, partial(learners.Explorer, member, Summary.LEAST))
    yield Model("controller", "Controller (729 states)", learners.Expert)
    yield Model("tabula-rasa", "Tabula rasa", learners.Novice)
    for member in (family.M_FOCUS, family.M_FOCUS_DERIV):
        start = partial(learners.Understudy, member, Summary.LEAST)
        label = f"{member.label}, trained on this player"
        yield Model(f"{member.name}-person", label, start, needs_person=True)


_ROSTER: Final[dict[str, tuple[Model, ...]]] = {
    **dict.fromkeys(PLAYABLE, (ACT_R,)),
    "navigation": tuple(_navigators()),
}


def models_for(game: str) -> tuple[Model, ...]:
    """The default comes first."""
    return _ROSTER.get(game, ())


def model_for(game: str, name: str | None = None) -> Model:
    """The model of this name, or else the game's default."""
    models = models_for(game)
    for model in models:
        if name in (None, model.name):
            return model
    if not models:
        raise InputError(f"no model can play {game}")
    names = ", ".join(model.name for model in models)
    raise InputError(f"{game} has no model named {name!r}; choose from {names}")
