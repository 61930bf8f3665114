"""The `hexlab` command. Commands import what they need when run, so that help comes at once."""

import sys

import click

from app.cli.account import account
from app.cli.analyse import analyse
from app.cli.backup import backup, restore
from app.cli.bots import bots
from app.cli.export import export
from app.cli.pay import pay
from app.cli.play import play
from app.cli.reproduce import reproduce
from app.cli.serve import demo, login_link, serve, worker
from app.cli.simulate import simulate
from app.cli.study import study
from app.cli.verify import verify
from app.cli.video import video
from simulation import compiled
from simulation.errors import InputError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Turn the faults that a user can mend into one line each."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            database_errors = sys.modules.get("sqlalchemy.exc")
            if database_errors and isinstance(error, database_errors.SQLAlchemyError):
                cause = getattr(error, "orig", error)
                raise click.ClickException(f"cannot use the database: {cause}") from None
            raise


@click.group(
    cls=Commands,
    commands=[
        account,
        analyse,
        backup,
        bots,
        demo,
        export,
        login_link,
        pay,
        play,
        reproduce,
        restore,
        serve,
        simulate,
        study,
        verify,
        video,
        worker,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(
    package_name="hexlab", message=f"hexlab %(version)s, simulation {compiled.description()}"
)
def main() -> None:
    """Experiments on fast, precise skills, and a model that plays the same games.

    HEXLAB_HOME names the data folder; the default is ./hexlab-data.
    """


if __name__ == "__main__":
    main()
