import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.store import studies
from app.store.schema import open_database
from app.store.tables import Base
from app.study.demos import demo_studies
from simulation.errors import InputError


def test_the_migrations_make_the_tables_that_the_code_declares(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_later_release_is_refused(database):
    with database.writer.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="a newer Hexlab made this database"):
        open_database(str(database.engine.url))


def test_a_study_gets_a_new_version_only_when_it_changes(database):
    demo = demo_studies()["demo"]
    published = [demo, demo, demo.with_game_length(30), demo]
    assert [database.write(studies.publish, "a", d).version for d in published] == [1, 1, 2, 3]
