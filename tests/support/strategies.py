from hypothesis import strategies as st

from simulation.games.contract import Input

KEYS = ["left", "thrust", "right", "fire"]


def key_logs(last_tick):
    """Any edges at all, even a second down with no up between."""
    edge = st.builds(Input, st.integers(1, last_tick), st.sampled_from(KEYS), st.integers(0, 1))
    return st.lists(edge, min_size=10, max_size=120).map(
        lambda edges: sorted(edges, key=lambda edge: edge.tick)
    )


def tap(key, tick, ticks=1):
    return [Input(tick, key, 1), Input(tick + ticks, key, 0)]
