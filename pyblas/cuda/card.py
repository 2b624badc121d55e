"""A GPU as the driver shows it: what it has, and the kernels and memory that pyblas keeps on it."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from pyblas.cuda.kernel import Kernel
from pyblas.cuda.toolchain import Capability, Target, driver

WORKSPACE_BYTES = 1 << 30  # the most that a call takes: enough to split both factors of a float32 product at 8192
RESERVED_BYTES = 1024  # of shared memory, which the driver adds to each block


class Card(NamedTuple):
    ordinal: int
    context: int
    target: Target
    multiprocessors: int
    shared_bytes: int  # the most that a block can have
    pool: int  # of workspace; 0 if the driver has no pools


def checked(status: Any, result: Any = None, *_: Any) -> Any:
    """The result of a call to the driver."""
    if status:
        raise RuntimeError(f"the CUDA driver reported {driver.CUresult(status).name}")
    return result


@cache
def entry_point(name: str) -> int:
    """The address of one of the driver's functions, as CUDA 12.0 defined it."""
    return int(checked(*driver.cuGetProcAddress(name.encode(), 12000, 0)))


@contextmanager
def _current(context: int) -> Iterator[None]:
    checked(*driver.cuCtxPushCurrent(context))
    try:
        yield
    finally:
        checked(*driver.cuCtxPopCurrent())


def _new_pool(ordinal: int) -> int:
    """A pool of pyblas's own. The default one returns its memory at every synchronisation."""
    properties = driver.CUmemPoolProps()
    properties.allocType = driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED
    properties.location.type, properties.location.id = driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE, ordinal
    pool = checked(*driver.cuMemPoolCreate(properties))
    threshold = driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD
    checked(*driver.cuMemPoolSetAttribute(pool, threshold, driver.cuuint64_t(WORKSPACE_BYTES)))
    return int(pool)


def require_support(installed: int, offered: int, chip: Capability) -> None:
    """Refuse what the `installed` major version of CUDA cannot serve, given the one that the driver has `offered`."""
    other = ", or install pyblas-numba's `cuda12` extra in place of `cuda`"
    if offered < installed:
        advice = f"update it to one for CUDA {installed}" + other * (offered == 12)
        raise RuntimeError(f"pyblas needs a newer NVIDIA driver than this one, which is for CUDA {offered}: {advice}")
    if chip < (oldest := (7, 5) if installed > 12 else (6, 1)):
        advice = "use a card of compute capability {}.{} or later".format(*oldest) + other * (chip >= (6, 1))
        raise RuntimeError("CUDA {} has no code for compute capability {}.{}: {}".format(installed, *chip, advice))


@cache
def card(ordinal: int) -> Card:
    checked(*driver.cuInit(0))
    device = checked(*driver.cuDeviceGet(ordinal))

    def attribute(name: str) -> int:
        key = getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return checked(*driver.cuDeviceGetAttribute(key, device))

    chip = attribute("COMPUTE_CAPABILITY_MAJOR"), attribute("COMPUTE_CAPABILITY_MINOR")
    require_support(driver.CUDA_VERSION // 1000, checked(*driver.cuDriverGetVersion()) // 1000, chip)
    context = int(checked(*driver.cuDevicePrimaryCtxRetain(device)))
    with _current(context):
        pool = _new_pool(ordinal) if attribute("MEMORY_POOLS_SUPPORTED") else 0
    sizes = attribute("MULTIPROCESSOR_COUNT"), attribute("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN")
    return Card(ordinal, context, Target(chip, chip), *sizes, pool)


@contextmanager
def timed(on: Card, stream: int) -> Iterator[Callable[[], float]]:
    """Put events around the work that is queued inside. It gives a function that waits, and tells their seconds."""

    def mark() -> Any:
        with _current(on.context):
            event = checked(*driver.cuEventCreate(0))
            checked(*driver.cuEventRecord(event, stream))
        return event

    @cache
    def seconds() -> float:
        checked(*driver.cuEventSynchronize(events[1]))
        return checked(*driver.cuEventElapsedTime(*events)) / 1e3

    events = [mark()]
    yield seconds
    events.append(mark())
    for event in events:
        weakref.finalize(seconds, driver.cuEventDestroy, event)


@cache
def loaded(kernel: Kernel, on: Card) -> int:
    """The driver's handle of a kernel."""
    binary = kernel.binary(on.target)
    with _current(on.context):
        module = checked(*driver.cuModuleLoadData(binary.cubin))
        function = checked(*driver.cuModuleGetFunction(module, binary.name.encode()))
        limit = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        checked(*driver.cuFuncSetAttribute(function, limit, on.shared_bytes))
    return int(function)
