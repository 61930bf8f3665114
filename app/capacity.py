"""Prepares a process to hold many live connections: the server's workers, and the bots."""

import gc
import resource

MAX_CONNECTIONS = 4000


def prepare_for_many_connections() -> None:
    # Each connection is an open file, and macOS allows only 256 until asked.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS
    if 0 < allowed < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (min(wanted, most) if most > 0 else wanted, most)
        )
    # A full collection walks every game's log, and stops the loop for several frames. Games are
    # freed without one, so make them rare, and spare them all that is loaded for good.
    gc.freeze()
    gc.set_threshold(700, 10, 500)
