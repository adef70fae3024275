"""A kind of job that exists only under the suite's settings, for testing the workers themselves."""

import time
from pathlib import Path

from core import jobs
from core.errors import Refused


@jobs.handler("probe")
def probe(progress, *, needs=None, waits_for=None, crashes_with=None):
    progress(1, 2)
    if needs and not Path(needs).exists():
        raise Refused("The file is missing.")
    while waits_for and not Path(waits_for).exists():
        time.sleep(0.01)
    if crashes_with:
        raise ValueError("".join(map(chr, crashes_with)))
    progress(2, 2)
