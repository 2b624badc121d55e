"""CuPy, PyTorch and Numba arrays: whose the result is, and on which stream it is made."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pyblas import blas, cblas, dot, fill, gemm, hemm, nrm2, pack, plan, profile, qgemm, swap, trsv
from pyblas.cuda.toolchain import cuda

pytestmark = pytest.mark.gpu
A = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture(params=["numba", "torch", "cupy"])
def library(request):
    """Functions that move an array there and back."""
    if request.param == "numba":
        return cuda.to_device, lambda x: x.copy_to_host()
    module = request.getfixturevalue(request.param)
    if request.param == "cupy":
        return module.asarray, module.asnumpy
    return lambda x: module.from_numpy(x).cuda(), lambda x: x.cpu().numpy()


def test_results_belong_to_the_inputs_library(library):
    put, get = library
    a, x = put(A), put(A[1])
    for result, expected in [
        (gemm(a, a, trans_b=True), A @ A.T),
        (blas.sgemm(1, a, a, trans_a=1), A.T @ A),
        (dot(x, x), np.array(50, np.float32)),
    ]:
        assert type(result) is type(a)
        assert_array_equal(get(result), expected, strict=True)
    assert cblas.cblas_sdot(3, x, 1, x, 1) == 50
    assert fill(a, 2) is a
    assert (get(a) == 2).all()


def test_packs_plans_and_profiles(library):
    put, get = library
    for dtype in np.float32, np.int8:
        a, b = A.astype(dtype), A.T.astype(dtype, order="C")
        weights = pickle.loads(pickle.dumps(pack(put(a), trans=True)))
        assert_array_equal(np.asarray(weights), b, strict=True)
        product = plan(put(a), weights)
        with profile() as p:
            for result in gemm(put(a), weights), product(put(a), weights):
                assert_array_equal(get(result), A @ A.T)
        assert {(row.routine, row.kernel.split()[1], row.seconds > 0) for row in p.rows()} == {
            ("gemm", "tiny", True),
            ("plan", "tiny", True),
        }
        assert ".entry" in product.assembly()
    assert_array_equal(get(qgemm(put(a), weights, zero_a=put(np.array([0, 1])))), (A - [[0], [1]]) @ A.T)
    x, y = put(A[0]), put(A[1])
    assert [*map(id, swap(x, y))] == [id(x), id(y)]
    assert get(nrm2(y)) == np.sqrt(np.float32(5))


def test_mixing_is_an_error(cupy, torch):
    with pytest.raises(TypeError, match=r"gemm: a is a CuPy array on a GPU, but b is a numpy\.ndarray on the host"):
        gemm(cupy.asarray(A), A.T)
    with pytest.raises(TypeError, match=r"gemm: a is a CuPy array on a GPU, but b is a torch\.Tensor"):
        gemm(cupy.asarray(A), torch.ones(3, 2, device="cuda"))


def test_work_is_queued_on_the_current_torch_stream_without_waiting(torch):
    a, stream = torch.zeros(64, 64, device="cuda"), torch.cuda.Stream()
    with torch.cuda.stream(stream):
        gemm(a.fill_(0), a).sum().item()
        torch.cuda._sleep(10**9)
        c = gemm(a.fill_(1), a)
        assert not stream.query()
        assert c.sum().item() == 64**3


def test_the_current_cupy_stream_can_be_captured(cupy):
    a, c = cupy.ones((64, 64)), cupy.zeros((64, 64))
    gemm(a, a, +c)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        gemm(a, a, c)
        graph = stream.end_capture()
        assert not c.any()
        graph.launch()
        assert (c == 64).all()


def test_numba_arrays_bring_their_stream():
    stream = cuda.stream()
    a = cuda.to_device(A, stream)
    c = gemm(a, a, trans_b=True)
    assert c.stream is stream
    assert cblas.cblas_sdot(4, c, 1, c, 1) == ((A @ A.T) ** 2).sum()
    with pytest.raises(ValueError, match="2 different streams"):
        gemm(a, cuda.to_device(A, cuda.stream()), trans_b=True)


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_torchs_lazy_views_and_gradients(torch, device):
    z = torch.tensor([1 + 2j, 3 - 1j], device=device)
    assert complex(dot(z.conj(), z)) == 15
    assert float(dot(z.conj().imag, z.imag)) == -5
    with pytest.raises(ValueError, match="fill: x is a lazily conjugated"):
        fill(z.conj(), 1j)
    weights = torch.ones(2, device=device, requires_grad=True)
    with pytest.raises(ValueError, match="dot: x requires a gradient"):
        dot(weights, weights)
    with torch.no_grad():
        assert float(dot(weights, weights)) == 2
    saved = torch.ones(2, device=device)
    loss = (weights * saved).sum()
    fill(saved, 5)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_every_write_in_place_raises_the_version(torch):
    x, y = torch.ones(4, device="cuda"), torch.ones(4, device="cuda")
    for _ in range(2):
        before = x._version, y._version
        assert blas.saxpy(x, y) is y
        assert (x._version, y._version > before[1]) == (before[0], True)


def integers(torch, n):
    return torch.randint(-7, 8, (n, n), device="cuda").float()


def test_a_graph_holds_its_own_workspace(torch):
    a, c, graph = integers(torch, 2048), integers(torch, 2048), torch.cuda.CUDAGraph()
    gemm(a, a, c)
    with torch.cuda.graph(graph):
        gemm(a, a, c)
    for value in 3, float("inf"), 2:
        a[0, 0] = value
        graph.replay()
        assert torch.equal(c.nan_to_num(), gemm(a, a).nan_to_num())
    assert torch.equal(c, (a.double() @ a.double()).float())


def test_streams_and_threads(torch):
    def work(seed):
        with torch.cuda.stream(torch.cuda.Stream()):
            a = integers(torch, 2048)
            results = [gemm(a + i, a) for i in range(8)]
            odd = torch.arange(2048, device="cuda") % 2
            t = (a * torch.outer(odd, 1 - odd)).tril()
            x = trsv(t, t @ a[0] + a[0], lower=True, unit=True)
            return torch.equal(x, a[0]) and all(
                torch.equal(c, ((a + i).double() @ a.double()).float()) for i, c in enumerate(results)
            )

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(8)))


@pytest.mark.huge
def test_with_the_memory_full(torch):
    a, c = integers(torch, 8192), integers(torch, 8192)
    expected = (a.double() @ a.double()).float()
    ballast = torch.empty(torch.cuda.mem_get_info()[0] - (200 << 20), dtype=torch.uint8, device="cuda")
    with profile() as p:
        gemm(a, a, c)
    del ballast
    torch.cuda.empty_cache()
    assert torch.equal(c, expected)
    assert p.rows()[0].kernel.startswith("float32 fma")


def test_no_stage_is_refilled_while_it_is_read(torch):
    """That race takes millions of stages to show, with memory running at full speed."""
    a, b = (torch.randint(-128, 128, (rows, 29280), dtype=torch.int8, device="cuda") for rows in (16, 29280))
    expected = torch.cat([a.double() @ part.T.double() for part in b.split(2048)], 1).int()
    assert sum((gemm(a, b.T) != expected).sum() for _ in range(500)) == 0


def test_a_pickled_plan(library):
    put, get = library
    a = put(A)
    assert_array_equal(get(pickle.loads(pickle.dumps(plan(a, a, trans_b=True)))(a, a)), A @ A.T)


@pytest.mark.parametrize("lower", [False, True])
def test_a_hermitian_matrix_of_several_blocks(cupy, lower):
    values = cupy.random.default_rng(0).integers(-3, 4, (2, 8300, 8300)).astype("float32")
    a, b = values[0] + 1j * values[1], values[0, :, :70] - 1j * values[1, :, :70]
    whole = a + a.conj().T
    stored = cupy.where(cupy.tri(len(a), dtype=bool).T if not lower else cupy.tri(len(a), dtype=bool), whole, cupy.nan)
    assert cupy.array_equal(hemm(stored, b, b.copy(), 1, -1, lower=lower), whole @ b - b)
