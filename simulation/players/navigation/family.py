"""The paper's seven M and Q models, which are all trained in one batch on the same episodes."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple

from simulation.players.navigation.action_models import ActionModels, Lookahead
from simulation.players.navigation.categories import Prediction, Step, Summary
from simulation.players.navigation.policy import Chooser, Episode, Focus
from simulation.players.navigation.q_models import QTable


class Member(NamedTuple):
    label: str
    focus: bool
    # What its action models predict. A Q model has none.
    predicts: Prediction | None

    @property
    def name(self) -> str:
        return self.label.lower().replace("_", "-").replace("+", "-")


M_FOCUS: Final = Member("M_focus", True, Prediction.MAGNITUDE)
M_NOFOCUS: Final = Member("M_nofocus", False, Prediction.MAGNITUDE)
M_FOCUS_DERIV: Final = Member("M_focus+deriv", True, Prediction.DERIVATIVE)
M_NOFOCUS_DERIV: Final = Member("M_nofocus+deriv", False, Prediction.DERIVATIVE)
M_FOCUS_FEWCAT: Final = Member("M_focus+fewcat", True, Prediction.FEW)
Q_FOCUS: Final = Member("Q_focus", True, None)
Q_NOFOCUS: Final = Member("Q_nofocus", False, None)

M_MODELS: Final = (M_FOCUS, M_NOFOCUS, M_FOCUS_DERIV, M_NOFOCUS_DERIV, M_FOCUS_FEWCAT)
MEMBERS: Final = (*M_MODELS, Q_FOCUS, Q_NOFOCUS)


class Training:
    def __init__(self, episodes: Iterable[Episode]) -> None:
        self._steps: list[Step] = []
        self._endings: list[str] = []
        for episode in episodes:
            if steps := list(pairwise(episode.readings)):
                self._steps += steps
                self._endings += [""] * (len(steps) - 1) + [episode.ending]

    @cached_property
    def _trees(self) -> ActionModels:
        return ActionModels(self._steps)

    def model(
        self,
        member: Member,
        summary: Summary = Summary.LEAST,
        seed: int = 0,
        sonars_needed: int = 1,
    ) -> Chooser:
        def attending(*, sonar: bool, bearing: bool) -> Chooser:
            kind = member.predicts
            if kind is None:
                return QTable(sonar, bearing, seed).learn(self._steps, self._endings, summary)
            if sonar and bearing:
                return Lookahead(self._trees.both(kind, summary), seed)
            forecasts = self._trees.sonar(kind, summary) if sonar else self._trees.bearing(kind)
            return Lookahead(forecasts, seed)

        if not member.focus:
            return attending(sonar=True, bearing=True)
        avoid, seek = attending(sonar=True, bearing=False), attending(sonar=False, bearing=True)
        return Focus(avoid, seek, sonars_needed, seed)
