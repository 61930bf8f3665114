"""Mark the games of a practice block, and let a job name several studies"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "games", sa.Column("practice", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column(
        "jobs",
        sa.Column("study_names", sa.JSON(none_as_null=True), server_default="[]", nullable=False),
    )
    jobs = sa.table(
        "jobs",
        *(sa.column(name) for name in ("id", "study_name")),
        *(sa.column(name, sa.JSON) for name in ("arguments", "study_names")),
    )
    filed = sa.select(jobs.c.id, jobs.c.study_name, jobs.c.arguments)
    for job_id, name, arguments in op.get_bind().execute(filed).all():
        names = arguments.get("studies", [name] if name else [])
        op.get_bind().execute(jobs.update().where(jobs.c.id == job_id).values(study_names=names))
    with op.batch_alter_table("jobs") as table:
        table.drop_column("study_name")
