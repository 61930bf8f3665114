"""Sums up how a live game went, from what was stored while it was played."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import quantiles

from app.export.entries import Pause
from app.play_log import Cause, Evidence
from app.store.tables import Game, Stretch
from simulation.games.contract import TICKS_PER_S


def pauses_of(game: Game, stretches: Sequence[Stretch]) -> list[Pause]:
    pauses = []
    for stretch, following in zip_longest(stretches, stretches[1:]):
        if following:
            played_s = (following.after_tick - stretch.after_tick) / TICKS_PER_S
            duration_s = round(following.started_at - stretch.started_at - played_s, 3)
            pauses.append(Pause(following.after_tick, stretch.cause or Cause.NETWORK, duration_s))
        elif stretch.cause and stretch.cause != Cause.FINISHED:
            pauses.append(Pause(game.saved_tick, stretch.cause, None))
    return pauses


def quality_of(evidence: Evidence, pauses: Sequence[Pause]) -> dict[str, float]:
    voluntary = sum(pause.cause.voluntary for pause in pauses)
    figures: dict[str, float] = {
        "late_edges": evidence.late_edges,
        "voluntary_pauses": voluntary,
        "involuntary_pauses": len(pauses) - voluntary,
        "paused_s": round(sum(pause.duration_s or 0 for pause in pauses), 3),
        "server_overruns": evidence.server_overruns,
    }
    if round_trips_ms := evidence.round_trips_ms:
        # One value has no quantiles, but two of it do.
        values = round_trips_ms * 2 if len(round_trips_ms) == 1 else round_trips_ms
        twentieths = quantiles(values, n=20, method="inclusive")
        figures["round_trip_median_ms"] = round(twentieths[9], 1)
        figures["round_trip_p95_ms"] = round(twentieths[18], 1)
    if evidence.drawn_ms:
        figures["frame_rate_hz"] = round(evidence.drawn_frames * 1000 / evidence.drawn_ms, 1)
        figures["longest_frame_ms"] = round(evidence.longest_frame_ms, 1)
    return figures
