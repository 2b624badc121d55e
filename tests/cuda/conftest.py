import pytest

from pyblas.cuda import plans
from pyblas.cuda.card import WORKSPACE_BYTES, card
from pyblas.cuda.device import Device
from pyblas.routines import recording
from tests.cuda.pretend import STREAM, Driver, forget_calls


@pytest.fixture
def driver(monkeypatch):
    driver = Driver(monkeypatch)
    yield driver
    forget_calls()
    assert all(launch.stream == STREAM for launch in driver.launched)
    assert all(size <= WORKSPACE_BYTES for size in driver.taken)
    assert driver.contexts == driver.held == 0


@pytest.fixture
def force(monkeypatch):
    """`force(generation, *tilings)`: use only the instructions of an older card, and perhaps only some tilings."""

    def force(generation, *offers):
        real = card(0)
        if generation > real.target.chip or (generation == (9, 0) != real.target.chip):
            pytest.skip("this card lacks those instructions")
        older = real._replace(target=real.target._replace(generation=generation))
        for module in (recording, plans):
            monkeypatch.setattr(module, "card", lambda _: older)
        monkeypatch.setattr(Device, "offers", offers)
        forget_calls()

    yield force
    forget_calls()
