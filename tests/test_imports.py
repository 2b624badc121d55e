"""Imports point down the table in docs/architecture.md."""

import ast
from pathlib import Path

import pyblas

PACKAGE = Path(pyblas.__file__).parent
# From the top down. The folders of one row do not import each other. "" is the package's own `__init__.py`.
ROWS = [
    {"__main__"},
    {"commands", "dask"},
    {""},
    {"arrays", "blas", "cblas"},
    {"routines"},
    {"ops"},
    {"cpu", "cuda"},
    {"core"},
    {"jit"},
]
DEPTHS = {part: depth for depth, row in enumerate(ROWS) for part in row}
EXCEPTIONS = {
    ("routines/packed.py", "pyblas.pack"),  # a packed matrix pickles as a call of that
}


def part_of(name):
    """The row's entry for the dotted name of a module, or of something in one."""
    top = [*name.split("."), ""][1]
    return top if (PACKAGE / top).is_dir() or (PACKAGE / f"{top}.py").exists() else ""


def imports(source):
    """The dotted names that some source takes from the package, inside functions and by `import_module` too."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            names.append(str(getattr(node.args[0], "value", "")))
    return [name for name in names if name.partition(".")[0] == "pyblas"]


def upward(part, source):
    return [name for name in imports(source) if part_of(name) != part and DEPTHS[part_of(name)] <= DEPTHS[part]]


def test_imports_point_down():
    found = set()
    for path in PACKAGE.rglob("*.py"):
        file = path.relative_to(PACKAGE)
        part = file.parts[0].removesuffix(".py").replace("__init__", "")
        assert part in DEPTHS, f"{file} has no row"
        found |= {(file.as_posix(), name) for name in upward(part, path.read_text())}
    assert found <= EXCEPTIONS


def test_each_way_of_importing_upward_or_sideways_is_seen():
    source = """if True:
        import pyblas.ops.level1, pyblas.core.views, numpy
        from pyblas import gemm, cuda, jit
        def later():
            return import_module("pyblas.routines.gpu")
    """
    assert upward("cpu", source) == ["pyblas.ops.level1", "pyblas.gemm", "pyblas.cuda", "pyblas.routines.gpu"]
