import re
import subprocess
import sys
from pathlib import Path

# These expect the wording of f2py's own errors.
EXCUSED = {"test_x_bad_size", "test_y_bad_size", "test_x_stride_assert", "test_y_stride_assert"}
# It expects 64-bit sizes to be refused wherever SciPy was built without them. pyblas always has them.
INAPPLICABLE = "test_get_blas_funcs_ilp_true"


def test_scipys_own_tests_pass(tmp_path):
    modules = ["scipy.linalg.tests.test_blas", "scipy.linalg.tests.test_fblas"]
    options = ["-q", "-p", "tests.blas.in_place_of_scipy", "-p", "no:cacheprovider", "--rootdir", tmp_path]
    command = [sys.executable, "-m", "pytest", *options, "-k", f"not {INAPPLICABLE}", "--pyargs", *modules]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert set(re.findall(r"^(?:FAILED|ERROR) \S*::(test\w+)", done.stdout, re.MULTILINE)) == EXCUSED, done.stdout
    assert "DID NOT RAISE" not in done.stdout
    assert int(re.findall(r"(\d+) passed", done.stdout)[0]) > 200
