from app.jobs import worker
from app.jobs.kinds import COMPANION
from app.store import games, jobs
from app.store.tables import JobStatus
from simulation.games.record import new_setup, replay
from simulation.players.pilot import Pilot
from simulation.players.population import TYPICAL


def run_job(database, subject):
    database.write(jobs.request, COMPANION, subject)
    while worker.run_next(database):
        pass
    return database.read(jobs.find, COMPANION, subject)


def test_the_model_beside_a_game_has_had_the_same_practice(database, game):
    setups = [game.setup, new_setup("youturn", {"ticks": 400}, 2), new_setup("youturn", seed=3)]
    second = database.write(games.ensure, game.player_id, 2, setups[1])
    database.write(games.ensure, game.player_id, 3, setups[2])
    stored = database.read(games.record, run_job(database, second.id).result)

    pilot = Pilot(TYPICAL, seed=setups[0].seed)
    pilot.play(setups[0])
    assert replay(stored) == pilot.play(setups[1]).outcome()


def test_a_job_is_done_once_however_often_it_is_asked_for(database, game):
    assert run_job(database, game.id).result == run_job(database, game.id).result


def test_a_job_whose_worker_died_is_taken_up_but_not_for_ever(database, game, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_S", -1)
    database.write(jobs.request, COMPANION, game.id)
    claims = [database.write(jobs.claim, database.read(jobs.next_due)) for _ in range(4)]
    assert [claim and claim.attempts for claim in claims] == [1, 2, 3, None]
    database.write(jobs.complete, claims[0], "from a worker that was thought dead")
    job = database.read(jobs.find, COMPANION, game.id)
    assert (job.status, job.error) == (JobStatus.FAILED, "the worker stopped 3 times")


def test_a_job_that_fails_says_why_and_can_be_asked_for_again(database, game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(worker.RUNNERS, COMPANION, lambda *_: 1 / 0)
        assert run_job(database, game.id).error == "division by zero"
    assert run_job(database, game.id).status == JobStatus.DONE
