import faulthandler
import os
import signal
import sys
import zlib

import numpy as np
import pytest

HANG = 900  # seconds of processor time, so that a busy machine does not count as a hang


@pytest.fixture
def rng(request):
    """Other draws for each test. PYBLAS_STRESS_SEED changes them all."""
    return np.random.default_rng(
        [int(os.environ.get("PYBLAS_STRESS_SEED", "0")), zlib.crc32(request.node.name.encode())]
    )


@pytest.fixture(autouse=True)
def watchdog():
    """End the process, with a traceback, if a test hangs. Compiled code would never run a Python handler."""
    faulthandler.register(signal.SIGPROF, sys.__stderr__, chain=True)
    signal.setitimer(signal.ITIMER_PROF, HANG)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    faulthandler.unregister(signal.SIGPROF)
