"""Hexlab from Python. docs/python-api.md shows how; only the names here are meant to last."""

from app.api import Simulation, forecast, reproduce, simulate
from app.jobs.sweep import Workers, sweep
from app.study.steps import Block
from simulation.actr.settings import Decay, Schedule
from simulation.errors import InputError
from simulation.games.record import Record, new_setup, replay
from simulation.players.insight import insight, rules_of
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL, Strategy, Traits, population
from simulation.players.saving import dumps, loads
from simulation.players.variants import Feedback, Tuning, Variant

__all__ = [
    "TYPICAL",
    "Block",
    "Decay",
    "Feedback",
    "InputError",
    "Pilot",
    "Record",
    "Schedule",
    "Simulation",
    "Strategy",
    "Traits",
    "Tuning",
    "Variant",
    "Workers",
    "dumps",
    "forecast",
    "insight",
    "loads",
    "new_setup",
    "population",
    "replay",
    "reproduce",
    "rules_of",
    "simulate",
    "sweep",
]
