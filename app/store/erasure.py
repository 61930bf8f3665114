"""Erases a participant's data, keeping only what it takes to pay them, and to do so once."""

import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.export.text import UNMISTAKABLE_LENGTH, remover_of
from app.participant.journey import Journey
from app.store import companions, players
from app.store.study_tables import Arrival, Identity, LedgerEntry, PaymentState, Response
from app.store.tables import Batch, Game, Player, Stretch, Study
from app.study.endings import Ending
from simulation.errors import InputError


def erase(session: Session, player_id: str) -> None:
    """Safe to repeat. A repeat after their pay is confirmed removes the recruiter's IDs too."""
    player = session.get_one(Player, player_id)
    journey = Journey.of(session, player)
    own = select(Game.id).filter_by(player_id=player_id)
    if session.scalar(own.where(Game.lease_until > time.time())):
        raise InputError("They are playing now. Erase them once that game has stopped.")
    if journey and journey.visits and player.ending is None:
        # Their pay is worked out from their games, so it goes into the ledger first.
        journey.end(Ending.WITHDREW)
    companions.erase(session, player)
    for table in (Batch, Stretch):
        session.execute(delete(table).where(table.game_id.in_(own)))
    session.execute(delete(Game).filter_by(player_id=player_id))
    # The lab must still be able to show that they consented.
    session.execute(
        delete(Response).filter_by(player_id=player_id).where(Response.kind != "consent")
    )
    player.device = player.exclusion_reason = None
    player.erased_at = player.erased_at or time.time()
    if player.ending in (None, Ending.COMPLETED):
        # A finisher without data must not fill a place.
        player.ending = Ending.WITHDREW
    if not journey or not journey.visits:
        player.token = None
    if not is_unsettled(session, player_id):
        forget_who(session, player_id)


def is_unsettled(session: Session, player_id: str) -> bool:
    unconfirmed = select(LedgerEntry.id).where(
        LedgerEntry.player_id == player_id, LedgerEntry.state != PaymentState.CONFIRMED
    )
    return session.scalars(unconfirmed).first() is not None


def forget_who(session: Session, player_id: str) -> None:
    session.execute(delete(Arrival).filter_by(player_id=player_id))
    identity = session.get(Identity, player_id)
    if identity and not identity.recruiter_id.startswith(players.FORGOTTEN):
        _strike_from_others_text(session, identity)
        identity.recruiter_id = players.fingerprint(identity.study_name, identity.recruiter_id)


def _strike_from_others_text(session: Session, identity: Identity) -> None:
    """An export strikes out the IDs that it knows, and will no longer know this one."""
    struck = remover_of([identity.recruiter_id])
    for other in players.of_study(session, identity.study_name):
        other.exclusion_reason = other.exclusion_reason and struck(other.exclusion_reason)
    if len(identity.recruiter_id) >= UNMISTAKABLE_LENGTH:
        surveys = select(Response).filter_by(kind="survey").join(Player).join(Study)
        for survey in session.scalars(surveys.where(Study.name == identity.study_name)):
            survey.answers = {
                name: struck(answer) if isinstance(answer, str) else answer
                for name, answer in survey.answers.items()
            }
