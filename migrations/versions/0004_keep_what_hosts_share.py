"""Keep the secret key, labs' games and jobs' files where every host can reach them"""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    installation = op.create_table(
        "installation",
        sa.Column("secret_key", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("secret_key", name=op.f("pk_installation")),
    )
    op.bulk_insert(installation, [{"secret_key": secrets.token_hex(32)}])
    op.create_table(
        "game_files",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("rules_version", sa.Integer(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("game", "rules_version", name=op.f("pk_game_files")),
    )
    op.create_table(
        "file_parts",
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("fk_file_parts_job_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "number", name=op.f("pk_file_parts")),
    )
    op.add_column(
        "players",
        sa.Column("pay_in_doubt", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
