"""Judges whether a participant's computer and connection can run a study."""

from typing import Annotated

from pydantic import Field

from app.study.sections import Section

Reading = Annotated[float, Field(ge=0, le=1_000_000)]


class DeviceLimits(Section):
    least_window_width_px: Reading = 600
    least_window_height_px: Reading = 500
    # A little under the game's 30 Hz, which is what laptops drop to when saving power.
    least_frame_rate_hz: Reading = 28
    # Under one tick, so that a key's time can tell ticks apart.
    most_clock_step_ms: Reading = 20
    most_round_trip_ms: Reading = 400


class DeviceReport(Section):
    """What the browser measured."""

    keyboard: bool
    window_width_px: Reading
    window_height_px: Reading
    frame_rate_hz: Reading
    clock_step_ms: Reading
    # None if no live connection could be made.
    round_trip_ms: Reading | None


def obstacles(report: DeviceReport, limits: DeviceLimits) -> list[str]:
    """What stands in the way, each with what the participant can do about it."""
    found = []
    if not report.keyboard:
        found.append("The game is played on a physical keyboard, so it needs a laptop or desktop.")
    if (
        report.window_width_px < limits.least_window_width_px
        or report.window_height_px < limits.least_window_height_px
    ):
        found.append(
            f"This window is {report.window_width_px:.0f} × {report.window_height_px:.0f}, and the"
            f" game needs {limits.least_window_width_px:g} × {limits.least_window_height_px:g}."
            " Making the window larger, or zooming out, should fix that."
        )
    if report.frame_rate_hz < limits.least_frame_rate_hz:
        found.append(
            f"The screen drew {report.frame_rate_hz:.0f} frames a second, and the game needs"
            f" {limits.least_frame_rate_hz:g}. Closing other programs or plugging in may help."
        )
    if report.clock_step_ms > limits.most_clock_step_ms:
        found.append(
            f"This browser rounds its clock to {report.clock_step_ms:.0f} ms, too coarse to time"
            " key presses. A privacy setting usually does this; another browser should work."
        )
    if report.round_trip_ms is None:
        found.append(
            "We could not open a live connection to the game server. Some workplace networks"
            " block these; another network should work."
        )
    elif report.round_trip_ms > limits.most_round_trip_ms:
        found.append(
            f"Messages take {report.round_trip_ms:.0f} ms to reach us and return, and the game"
            f" needs {limits.most_round_trip_ms:g} ms or less. Pausing downloads, turning off a"
            " VPN or moving nearer the router may help."
        )
    return found
