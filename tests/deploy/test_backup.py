import stat
from contextlib import closing

import pytest
import requests

from app.store import erasure, games, installation, ledger, players
from app.store.schema import open_database
from tests.support.client import bots_playing
from tests.support.databases import database_url
from tests.support.journey import PAY, Visitor, sessions
from tests.support.server import hexlab, wait_until


def states(database, study):
    accounts = database.read(ledger.accounts, study)
    return {a.recruiter_id: entry.state for a in accounts for entry in a.extras}


def pay_by_list(server, study, path):
    server.run("pay", "list", study, "--out", path, typed="y\n")
    return sorted(line.split(",")[0] for line in path.read_text().split()) if path.exists() else []


def test_a_backup_taken_during_play_restores_during_play_and_moves_to_a_new_place(server, tmp_path):
    backup = tmp_path / "odd name?%41.sqlite"
    server.publish("short", ticks=20)
    with bots_playing(server.url, "short", 2):
        pass
    with bots_playing(server.url, server.publish("long", ticks=9000), 2, seconds=12) as swarm:
        saved = lambda bot: server.database.read(games.find, bot.game_id).saved_tick  # noqa: E731
        wait_until(lambda: all(own and saved(own[0]) for own in swarm.bots), 60)
        server.run("backup", backup)
        ticks = saved(bot := swarm.bots[0][0])
        wait_until(lambda: saved(bot) > ticks + 40 or saved(bot) >= 360, 60)
        server.publish("later")
        server.run("restore", backup, "--yes")
    assert requests.get(f"{server.url}/s/later").status_code == 404
    # Play went back to the backup's tick, and on from there with no key missing.
    edges = server.database.read(games.edges, bot.game_id)
    sent = {tuple(edge[:3]) for edge in bot.sent if edge[0] <= saved(bot)}
    assert sent <= {edge[:3] for edge in edges}
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert server.database.read(installation.stored_key).encode() not in backup.read_bytes()

    new = tmp_path / "new"
    hexlab("restore", backup, home=new)
    hexlab("export", "short", "--include-tests", "--out", new / "out", home=new)
    server.export("short", "--include-tests")
    for path in (server.home / "export-short").iterdir():
        assert (new / "out" / path.name).read_bytes() == path.read_bytes()


def test_no_restore_pays_anyone_twice_or_brings_back_the_erased(own_server, tmp_path):
    server, backup = own_server, tmp_path / "backup"
    study = server.publish("paid", recruiter={"kind": "sona"}, pay=PAY, sessions=sessions())
    paid, slow, idle, erased = (
        Visitor(server).land(study, f"id={n}").get_ready() for n in range(11, 15)
    )
    paid.play(5000)
    server.run("backup", backup)
    slow.play(5000)
    assert pay_by_list(server, study, tmp_path / "first") == ["11", "12"]
    server.database.write(erasure.erase, erased.player.id)

    assert "Aborted" in server.run("restore", backup, typed="n\n", check=False).stderr
    dropped = server.run("restore", backup, typed="y\n").stdout.split("newer than the backup")[1]
    assert ["paid", "12", "1", "bonus", "sent", "$1.00"] in map(str.split, dropped.splitlines())
    assert erased.player.erased_at and not server.database.read(games.latest_of, erased.player.id)
    slow.reload().play(5000)
    idle.reload().play(5000)
    assert states(server.database, study) == {"11": "sent", "12": "unknown", "13": "owed"}
    assert pay_by_list(server, study, tmp_path / "second") == ["13"]

    # The database is lost, and with it all knowledge of what was paid.
    assert "They are now unknown" in hexlab("restore", backup, home=tmp_path / "new").stdout
    with closing(open_database(database_url(tmp_path / "new"))) as new:
        assert states(new, study) == {"11": "unknown"}
        assert sum(player.pay_in_doubt for player in new.read(players.of_study, study)) == 3

    [kept] = server.home.glob("before-restore-*")
    server.run("restore", kept, "--yes")
    assert states(server.database, study)["11"] == "sent"


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b""])
def test_a_damaged_backup_changes_nothing(server, study_name, tmp_path, damage):
    server.publish(study_name)
    server.run("backup", f"{tmp_path}/backups/")
    [backup] = (tmp_path / "backups").iterdir()
    backup.write_bytes(damage(backup.read_bytes()))
    assert "or is damaged" in server.run("restore", backup, "--yes", check=False).stderr
    assert "never replaces" in server.run("backup", backup, check=False).stderr
    assert requests.get(f"{server.url}/s/{study_name}").status_code == 200
