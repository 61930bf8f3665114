import subprocess

from sqlalchemy import MetaData, insert, select

from app.play_log import Edge
from app.store import games, installation, jobs, ledger, players, schema
from app.store.database import Database
from app.store.schema import open_database
from simulation.games.record import Record, new_setup, replay
from tests.support.databases import database_url
from tests.support.server import HEXLAB, environment, hexlab, read_csv

# As the first release wrote it. Do not bring it up to date.
DOCUMENT = {
    "name": "old",
    "title": "Ünïcode",
    "welcome": {"text": "Hi", "pictures": {}},
    "sessions": [{"steps": [{"type": "games", "game": "youturn", "count": 1}]}],
}
RECORD = Record(new_setup("youturn", {"ticks": 60}, seed=2**40), [Edge(5, "fire", 1).input()])


def first_rows():
    outcome, player = replay(RECORD), {"player_id": "p1", "session": 1}
    return {
        "studies": {"name": "old", "version": 1, "document": DOCUMENT, "state": "open"},
        "players": {"id": "p1", "study_id": 1, "kind": "human", "token": "key", "condition": ""},
        "identities": {"player_id": "p1", "study_name": "old", "recruiter_id": "R1"},
        "arrivals": {**player, "submission_id": "S1"},
        "visits": {**player, "ending": "completed", "ended_at": 2, "earnings": {"base": 1200}},
        "responses": {**player, "kind": "consent", "answers": {"consent": "agree"}},
        "ledger": {
            **player,
            **{"reason": "base", "cents": 1200, "currency": "USD", "state": "sent"},
            "history": [[3.5, "sent", "by hand"]],
        },
        "games": {
            **{"id": "g1", **player, "game_number": 1, "game": "youturn", "rules_version": 1},
            **{"parameters": RECORD.setup.parameters, "seed": 2**40, "status": "finished"},
            **{"resume_number": 1, "saved_tick": 60, "finished_at": 2, "points": 0},
            **{"measures": outcome.measures, "digest": outcome.digest, "events": outcome.events},
        },
        "stretches": {"game_id": "g1", "resume_number": 1, "cause": "finished"},
        "batches": {"game_id": "g1", "edges": [Edge(5, "fire", 1)]},
    }


def contents(database, tables):
    with database.engine.connect() as connection:
        return {table.name: connection.execute(select(table)).all() for table in tables}


def test_a_database_made_by_the_first_migration_is_found_whole(tmp_path):
    old, first = Database(database_url(tmp_path)), MetaData()
    with old.writer.begin() as connection:
        schema.migrate(connection, "0001")
        first.reflect(connection)
        for name, row in first_rows().items():
            required = [c for c in first.tables[name].c if not c.nullable and c.name != "id"]
            zeros = {c.name: c.type.python_type() for c in required if c.name not in row}
            connection.execute(insert(first.tables[name]), zeros | row)
    tables = [first.tables[name] for name in first_rows()]
    before = contents(old, tables)
    old.engine.dispose()

    hexlab("export", "old", "--out", tmp_path / "out", home=tmp_path)
    [game] = read_csv(tmp_path / "out" / "games.csv")
    assert (game["game_id"], game["seed"], game["status"]) == ("g1", str(2**40), "finished")
    database = open_database(database_url(tmp_path))
    assert contents(database, tables) == before
    assert replay(database.read(games.record, "g1")).digest == game["digest"]
    assert database.read(players.with_token, "key").study.definition.title == "Ünïcode"
    [account] = database.read(ledger.accounts, "old")
    assert (account.recruiter_id, account.entries[0].state) == ("R1", "sent")
    database.engine.dispose()


def test_an_older_job_names_every_study_whose_data_it_holds(tmp_path):
    old, tables = Database(database_url(tmp_path)), MetaData()
    plain = {"kind": "", "title": "", "player_ids": [], "status": "done", "progress": 1}
    plain |= {"attempts": 1, "lease_until": 0, "created_at": 0}
    rows = [("j1", None, {}), ("j2", "a", {"study": "a"}), ("j3", "a", {"studies": ["a", "b"]})]
    with old.writer.begin() as connection:
        schema.migrate(connection, "0004")
        tables.reflect(connection)
        for job_id, name, arguments in rows:
            row = {"id": job_id, "study_name": name, "arguments": arguments}
            connection.execute(insert(tables.tables["jobs"]), plain | row)
    old.close()
    database = open_database(database_url(tmp_path))
    names = [database.read(jobs.find, row[0]).study_names for row in rows]
    database.close()
    assert names == [[], ["a"], ["a", "b"]]


def test_processes_that_start_together_make_one_schema_and_one_secret(tmp_path):
    command, env = [HEXLAB, "login-link"], environment(tmp_path)
    started = [subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in started] == [0] * 4
    database = Database(database_url(tmp_path))
    assert database.read(schema.revision) == schema.newest_revision()
    assert len(database.read(installation.stored_key)) == 64
    database.engine.dispose()
