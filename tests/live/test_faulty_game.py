import shutil
from pathlib import Path

from app.store import games
from tests.support.client import bots_playing, new_game, raw_client
from tests.support.server import Server

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TICKS = 30


def test_a_game_whose_measures_fail_keeps_its_keys_and_pauses_nobody_else(tmp_path):
    folder = Path(shutil.copytree(EXAMPLES, tmp_path / "study"))
    game, study = folder / "catch.py", folder / "catch.toml"
    # Only a game too short for a ball to land, which the trial does not play.
    game.write_text(game.read_text().replace(" if offsets else None", ""))
    study.write_text(study.read_text().replace("ticks = 900", f"ticks = {TICKS}"))
    with Server(tmp_path / "home") as server:
        server.run("study", "open", study, "--preview")
        auth = new_game(server, "catch")
        with (
            bots_playing(server.url, server.publish("other", ticks=120), 8) as others,
            raw_client(server, auth) as client,
        ):
            client.ask("resume")
            client.event("frame")
            client.emit("keys", [1, 1, TICKS, [[2, "left", 1, 50, False]]])
            client.event("stopped")
            assert client.ask("open", None)["tick"] == TICKS
        assert (others.figures["games_finished"], others.figures["pauses"]) == (8, 0)
        assert len(server.database.read(games.edges, auth["game_id"])) == 1
        stored = server.database.read(games.find, auth["game_id"])
        [stretch] = server.database.read(games.stretches_by, stored.player_id)[stored.id]
        assert (stored.status, stretch.cause) == ("unfinished", "fault")
        assert "ZeroDivisionError" in server.log_path.read_text()
