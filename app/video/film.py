"""Writes games side by side as an MP4 that browsers and slides can play."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from app.replay.showing import Showing
from app.replay.verification import differences
from app.video.cut import Cut
from app.video.panel import Panel
from simulation.errors import InputError
from simulation.games.contract import TICKS_PER_S
from simulation.games.record import replay

GAP_PX = 4
GAP_COLOUR = "#26362d"
ENCODER_OPTIONS = {
    # Against "veryfast" with B-frames, this takes a third less time and about twice the space.
    "preset": "superfast",
    "bf": "0",
    "crf": "21",
    # A key frame every two seconds lets a player seek.
    "g": str(2 * TICKS_PER_S),
    # Players guess differently at colours that are not declared.
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
    "color_range": "tv",
}


def write_video(
    shown: Sequence[Showing], cut: Cut, path: Path, report: Callable[[float], None]
) -> dict[str, Any]:
    """Returns the video's length and size. `report` is given the share that is done."""
    for one in shown:
        if problems := differences(one.outcome, replay(one.record)):
            raise InputError(f"{one.name}, {one.detail}, no longer replays: {problems[0]}")
    ticks = cut.ticks(max(one.outcome.ticks for one in shown))
    reformatter = VideoReformatter()
    # With its index at the front, the file plays before it has all arrived.
    with av.open(path, "w", "mp4", options={"movflags": "+faststart"}) as file:
        stream = file.add_stream("libx264", TICKS_PER_S, ENCODER_OPTIONS)
        codec = stream.codec_context
        codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
        for number, picture in enumerate(frames(shown, ticks, cut.scale)):
            if number == 0:
                codec.width, codec.height = picture.size
            pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint8)
            frame = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels.reshape(picture.height, -1, 4), "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts = number
            file.mux(stream.encode(frame))
            report((number + 1) / len(ticks))
        file.mux(stream.encode())
    return {
        "frames": len(ticks),
        "seconds": len(ticks) / TICKS_PER_S,
        "width_px": picture.width,
        "height_px": picture.height,
    }


def frames(shown: Sequence[Showing], ticks: range, scale: float) -> Iterator[Image.Image]:
    """One image, drawn over for each tick. Four games make a square, and fewer a row."""
    panels = [Panel(one, scale) for one in shown]
    columns = 2 if len(panels) == 4 else len(panels)
    across, down = (max(panel.size[axis] for panel in panels) + GAP_PX for axis in (0, 1))
    size = (columns * across - GAP_PX, len(panels) // columns * down - GAP_PX)
    # H.264's colour samples are two pixels wide and high.
    frame = Image.new("RGB", (2 * math.ceil(size[0] / 2), 2 * math.ceil(size[1] / 2)), GAP_COLOUR)
    for tick in ticks:
        for place, panel in enumerate(panels):
            panel.put(frame, place % columns * across, place // columns * down, tick)
        yield frame
