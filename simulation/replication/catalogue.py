"""The paper's reproductions, by name."""

from typing import Final

from simulation.replication.ablations import ABLATIONS
from simulation.replication.controller import CONTROLLER
from simulation.replication.experiment_1 import EXPERIMENT_1
from simulation.replication.experiment_2 import EXPERIMENT_2

REPRODUCTIONS: Final = {r.name: r for r in (EXPERIMENT_1, EXPERIMENT_2, ABLATIONS, CONTROLLER)}
