"""A call with its right answer: how it is made, and what it may and may not change."""

from dataclasses import dataclass, field

import numpy as np

from tests.stress.memory import Placed


@dataclass
class Call:
    routine: object
    arguments: dict
    strides: dict  # of the arguments that are arrays
    results: dict = field(default_factory=dict)  # by the name of the output, whether that is passed or not
    value: object = None  # of a routine that gives a scalar
    may_copy: bool = False  # whether an output that is passed can come back as a new array

    def __str__(self):
        shown = self.arguments | {
            name: f"<{self.arguments[name].dtype} {self.arguments[name].shape} by {strides}>"
            for name, strides in self.strides.items()
        }
        return f"{self.routine.__name__}({', '.join(f'{name}={value}' for name, value in shown.items())})"

    def place(self, at_end):
        """Copy the arrays to where they start or end at a guard page. Return those places, and the arguments."""
        places = {name: Placed(name, self.arguments[name], strides, at_end) for name, strides in self.strides.items()}
        return places, self.arguments | {name: place.view for name, place in places.items()}

    def check(self, at_end):
        places, arguments = self.place(at_end)
        self.check_outcome(places, arguments, self.routine(**arguments))

    def check_outcome(self, places, arguments, returned):
        if self.value is not None:
            # A length is rounded at most twice: as the root is taken, and to the routine's precision.
            tolerance = np.finfo(self.arguments["x"].dtype).eps if "nrm2" in self.routine.__name__ else 0
            assert returned == self.value or abs(returned - self.value) <= tolerance * abs(self.value), self
        elif returned is None:
            returned = tuple(arguments[name] for name in self.results)
        outputs = returned if isinstance(returned, tuple) else (returned,) * (self.value is None)
        for (name, expected), output in zip(self.results.items(), outputs, strict=True):
            assert is_same(output, expected), self
            if output is arguments.get(name):
                places[name].restore()
            else:
                assert self.may_copy or name not in places, self
        assert_intact(places, self)


def is_same(array, expected):
    same_form = array.shape == expected.shape and array.dtype.name == expected.dtype.name
    return same_form and ((array == expected) | ((array != array) & (expected != expected))).all()


def assert_intact(places, call, changes=None):
    changed = [name for name, place in places.items() if not place.is_intact()]
    assert not changed, f"{call}, changed by {changes}, wrote to or around {changed}"
