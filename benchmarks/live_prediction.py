"""A whole game of YouTurn in Chromium behind a slow network: what is drawn, and how soon."""

import tempfile
from pathlib import Path

import click

from app.cli import options
from tests.support.browser import Person, chromium
from tests.support.prediction import PredictionWatch
from tests.support.proxy import Proxy
from tests.support.server import Server


@click.command(help=__doc__)
@click.option("--delay-ms", default=200, help="Round trip.")
def main(delay_ms: int) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        Server(Path(home)) as server,
        Proxy(server.port, delay_ms) as proxy,
        chromium() as browser,
    ):
        study = server.publish("prediction", device={"most_round_trip_ms": 2 * delay_ms + 100})
        person = Person(browser.new_page())
        person.reach_game(f"{proxy.url}/s/{study}")
        watch = PredictionWatch(person)
        watch.play()
        [game] = server.export(study)["games"]
        shown = ("frame_rate_hz", "round_trip_median_ms", "late_edges", "moved_edges", "deaths")
        options.show(watch.figures(server, study) | {name: game[name] for name in shown}, False)


if __name__ == "__main__":
    main()
