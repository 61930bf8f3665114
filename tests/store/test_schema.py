import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.store import studies
from app.store.schema import open_database
from app.store.tables import Base, StudyState
from simulation.errors import InputError


def test_the_migrations_make_the_tables_that_the_code_declares(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_later_release_is_refused(database):
    with database.writer.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="a newer Hexlab made this database"):
        open_database(str(database.engine.url))


def test_a_study_gets_a_new_version_only_when_it_changes(database, demo):
    published = [demo, demo, demo.with_game_length(30), demo]
    stored = [database.write(studies.publish, d, {}, StudyState.OPEN) for d in published]
    assert [study.version for study in stored] == [1, 1, 2, 3]
