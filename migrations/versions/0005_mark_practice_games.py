"""Mark the games of a practice block"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "games", sa.Column("practice", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
