"""How a measured value is written on a page."""

import math


def figure(value: float | None) -> str:
    """About three significant digits, and no fewer than the whole number has."""
    if value is None or math.isnan(value):
        return "-"
    # Rounded, or a difference of nothing would show as 1e-17.
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{round(value, 9):z.3g}"
