import json

import av
import numpy as np
import pytest
from click.testing import CliRunner
from sqlalchemy import delete

from app.cli.main import main
from app.replay.lanes import lanes_of
from app.store import showings
from app.store.tables import Batch
from app.video.film import frames
from app.video.painter import Painter
from simulation.errors import InputError
from simulation.games.catalogue import ALL_RULES
from simulation.games.contract import Input
from simulation.games.record import Record, new_setup
from simulation.games.scene import Shape, Stage


def video(*arguments):
    return CliRunner().invoke(main, ["video", *map(str, arguments)])


def pixels(image):
    return np.asarray(image, float)


def test_a_range_of_every_game_is_h264_with_one_frame_for_each_tick(database, play, tmp_path):
    game_ids, path = [play(1, rules.name)[0] for rules in ALL_RULES], tmp_path / "new" / "all.mp4"
    done = video(*game_ids, "--from", 1, "--to", 2, "--out", path, "--json")
    assert done.exit_code == 0, done.output
    with av.open(path) as file:
        [stream] = file.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 30)
        decoded = [frame.to_image() for frame in file.decode(stream)]
    made = json.loads(done.stdout)
    assert (len(decoded), made["seconds"]) == (30, 1)
    assert decoded[0].size == (made["width_px"], made["height_px"])
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")

    shown = [database.read(showings.load, game_id) for game_id in game_ids]
    seen = pixels(decoded[9].convert("L"))
    errors = [
        np.mean((pixels(f.convert("L")) - seen) ** 2) for f in frames(shown, range(38, 43), 1)
    ]
    assert min(errors) == errors[2] < 4


def test_a_key_s_lamp_is_lit_while_it_is_down_and_a_short_game_waits(database, play):
    shown = [database.read(showings.load, play(1, ticks=ticks)[0]) for ticks in (60, 30)]
    lanes = lanes_of(shown[0].record, 60)
    lit_px, ended = {}, []
    for tick, frame in enumerate(frames(shown, range(1, 61), 0.5), 1):
        left, right = np.hsplit(np.asarray(frame), 2)
        held = any(lane.value_at(tick) for lane in lanes)
        lit_px.setdefault(held, set()).add(np.all(left[-20:] == (255, 225, 77), axis=2).sum())
        ended.append(right.tobytes())
    assert lit_px[False] == {0} and min(lit_px[True]) > 50
    assert len(set(ended[31:])) == 1 < len(set(ended[:30]))


def test_a_tap_within_one_tick_shows_and_a_key_held_to_the_end_stays_down():
    edges = [(3, "fire", 1), (3, "fire", 0), (5, "fire", 1), (6, "fire", 1), (12, "fire", 0)]
    lane = lanes_of(Record(new_setup("youturn"), [Input(*edge) for edge in edges]), 9)[-1]
    assert [tick for tick in range(12) if lane.value_at(tick)] == [3, 5, 6, 7, 8, 9]


def test_a_colour_that_only_a_browser_knows_is_named():
    shapes = {"ball": Shape("oklch(70% 0.1 200)", ())}
    with pytest.raises(InputError, match="cannot draw 'ball' in oklch"):
        Painter(Stage(10, 10, 1, shapes, (), (), {}), 1)


def test_a_model_can_be_added_and_labels_given(play, tmp_path):
    [game_id], path = play(1, ticks=6), tmp_path / "a.mp4"

    def first_frame(*options):
        assert video(game_id, *options, "--scale", 0.5, "--out", path).exit_code == 0
        with av.open(path) as file:
            return pixels(next(file.decode(video=0)).to_image())

    alone, both = first_frame(), first_frame("--model")
    assert both.shape[1] > 2 * alone.shape[1] - 4
    named = first_frame("--model", "act-r", "--label", "Zoë\n<b>%s" * 30)
    assert np.abs(named - both)[:20, :300].max() > 100


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nothing"], "there is no game 'nothing'"),
        (["--from", 9], "nothing to show from 9 s"),
        (["--from", 2, "--to", 1], "nothing to show from 2 s to 1 s"),
        (["--to", "inf"], "seconds into the game"),
        (["--scale", "nan"], "from 0.5 to 2"),
        (["--model", "oracle"], "no model named 'oracle'"),
        (["--model"] * 4, "at most 4 games"),
        (["--label", "a", "--label", "b"], "more labels than games"),
        (["--out", "hexlab.sqlite"], "should end in .mp4"),
        ([], "no longer replays"),
    ],
)
def test_a_video_that_cannot_be_made_says_why_and_harms_no_file(
    database, play, tmp_path, monkeypatch, arguments, words
):
    [game_id], folder = play(1), tmp_path / "videos"
    folder.mkdir()
    monkeypatch.chdir(folder)
    (folder / "old.mp4").write_text("old")
    if not arguments:
        database.write(lambda session: session.execute(delete(Batch)))
    done = video(game_id, "--out", "old.mp4", *arguments)
    assert done.exit_code == 1 and words in done.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
