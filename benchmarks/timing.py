"""Times a command from its start to its exit. Memory is right on Linux only."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.server import environment


class Cost(NamedTuple):
    clock_s: float
    # Of all its processes.
    cpu_s: float
    # Of its largest process.
    peak_mb: float


def cost_of(*command: object, home: Path | None = None, cwd: str | None = None) -> Cost:
    words, start_s = list(map(str, command)), time.perf_counter()
    process = subprocess.Popen(words, env=environment(home), cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    clock_s = time.perf_counter() - start_s
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(words)} failed")
    return Cost(clock_s, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
