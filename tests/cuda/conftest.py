import pytest

from pyblas.cuda.card import card
from pyblas.cuda.device import Device
from pyblas.routines import recording
from tests.cuda.pretend import forget_calls


@pytest.fixture
def force(monkeypatch):
    """`force(generation, *tilings)`: use only the instructions of an older card, and perhaps only some tilings."""

    def force(generation, *offers):
        real = card(0)
        if generation > real.target.chip or (generation == (9, 0) != real.target.chip):
            pytest.skip("this card lacks those instructions")
        older = real._replace(target=real.target._replace(generation=generation))
        monkeypatch.setattr(recording, "card", lambda _: older)
        monkeypatch.setattr(Device, "offers", offers)
        forget_calls()

    yield force
    forget_calls()
