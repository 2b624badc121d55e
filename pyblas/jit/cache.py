"""The disk cache of compiled code. It cannot go stale, and no damage to it can change a result."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.misc.appdirs import user_cache_dir

from pyblas.jit.machine import HOST


def _fingerprint() -> str:
    """A hash of all that compiled code depends on: every source file, the tools, the processor."""
    tools = sys.version, sys.abiflags, numba.__version__, llvmlite.__version__
    digest = hashlib.sha256(repr((tools, HOST)).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


FINGERPRINT = _fingerprint()
FOLDER = Path(numba.config.CACHE_DIR or user_cache_dir(), "pyblas", FINGERPRINT)


def _path(key: Hashable) -> Path:
    return FOLDER / hashlib.sha256(repr(key).encode()).hexdigest()[:32]


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(f"{FINGERPRINT}/{path.name}".encode() + payload).digest()


def read(key: Hashable) -> Any:
    """What was stored under `key`, or None if it is missing or damaged."""
    path = _path(key)
    with suppress(OSError):
        content = path.read_bytes()
        if content[:32] == _checksum(path, content[32:]):
            return pickle.loads(content[32:])
    return None


def write(key: Hashable, value: object) -> None:
    """Store `value` if the disk allows. Readers see all of the file or none of it."""
    path, payload = _path(key), pickle.dumps(value)
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(_checksum(path, payload) + payload)
            os.replace(draft, path)
