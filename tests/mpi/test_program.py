"""Runs the program in $SDS_MPI_PROGRAM on systems whose answers are known exactly."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

Matrix = dict[tuple[int, int], float]  # the lower triangle, from 0
SIDE = 12
ORDER = SIDE * SIDE


def grid(diagonal: float = 4) -> Matrix:
    """The 5-point Laplacian, with another diagonal if one is given."""
    matrix = {(i, i): diagonal for i in range(ORDER)}
    matrix |= {(i + 1, i): -1 for i in range(ORDER) if (i + 1) % SIDE}
    return matrix | {(i + SIDE, i): -1 for i in range(ORDER - SIDE)}


def kkt() -> Matrix:
    """The grid, and SIDE independent constraints with a zero block."""
    return grid() | {(ORDER + k, SIDE * k + j): j + 1 for k in range(SIDE) for j in range(3)}


def order(matrix: Matrix) -> int:
    return max(i for i, _ in matrix) + 1


def market(matrix: Matrix) -> str:
    n = order(matrix)
    entries = "".join(f"{i + 1} {j + 1} {value}\n" for (i, j), value in matrix.items())
    return f"%%MatrixMarket matrix coordinate real symmetric\n{n} {n} {len(matrix)}\n{entries}"


def put_matrix(name: str, matrix: Matrix) -> str:
    Path(name).write_text(market(matrix))
    return name


def put_columns(name: str, *columns: list[float]) -> str:
    header = f"%%MatrixMarket matrix array real general\n{len(columns[0])} {len(columns)}\n"
    Path(name).write_text(header + "".join(f"{value}\n" for c in columns for value in c))
    return name


def values_in(name: str) -> list[float]:
    lines = [line for line in Path(name).read_text().splitlines() if not line.startswith("%")]
    return [float(line) for line in lines[1:]]


def times(matrix: Matrix, x: list[float]) -> list[float]:
    b = [0.0] * len(x)
    for (i, j), value in matrix.items():
        for row, column in {(i, j), (j, i)}:
            b[row] += value * x[column]
    return b


def ramp(n: int, period: int) -> list[float]:
    return [float(i % period - 2) for i in range(n)]


@dataclass
class Program:
    ranks: int | None  # None starts it without a launcher

    def run(self, *words: str, status: int = 0, stdin: str = "") -> tuple[str, str]:
        launch = [str(Path(__file__).with_name("launch")), str(self.ranks)] if self.ranks else []
        command = [*launch, os.environ["SDS_MPI_PROGRAM"], "--backend", "cpu", *words]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stderr
        return done.stdout, done.stderr

    def reports(self, *words: str, status: int = 0, stdin: str = "") -> list[Any]:
        out, _ = self.run(*words, "--json", status=status, stdin=stdin)
        return [json.loads(line) for line in out.splitlines()]


THREE = Program(3)
on_any_ranks = pytest.mark.parametrize("program", [Program(1), THREE], ids=["1", "3"])


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SDS_MPI_PROGRAM", os.path.abspath(os.environ["SDS_MPI_PROGRAM"]))
    monkeypatch.chdir(tmp_path)


@on_any_ranks
def test_solves_standard_input_for_two_columns(program: Program) -> None:
    a = kkt()
    x, y = ramp(order(a), 7), ramp(order(a), 5)
    b = put_columns("b", times(a, x), times(a, y))
    (report,) = program.reports("solve", "-", "--rhs", b, "--out", "x", stdin=market(a))
    assert values_in("x") == pytest.approx(x + y, abs=1e-10)
    assert report["inertia"] == {"positive": ORDER, "negative": SIDE, "zero": 0}
    assert (report["ranks"], report["n"], report["nnz"]) == (program.ranks, order(a), len(a))


@on_any_ranks
def test_new_values_and_new_patterns(program: Program) -> None:
    words, expected = [], []
    for k, a in enumerate([grid(), grid(9), grid(5) | {(ORDER - 1, 0): 1}]):
        x = ramp(ORDER, 3 + k)
        words += [put_matrix(f"a{k}", a), "--rhs", put_columns(f"b{k}", times(a, x))]
        expected += x
    reports = program.reports("solve", *words, "--out", "x")
    assert ["analysis" in report["time_ms"] for report in reports] == [True, False, True]
    assert values_in("x") == pytest.approx(expected, abs=1e-10)


def test_more_ranks_than_rows() -> None:
    THREE.run("solve", put_matrix("a", {(0, 0): 4}), "--rhs", put_columns("b", [2]), "--out", "x")
    assert values_in("x") == [0.5]


def test_each_row_gets_its_own_sign() -> None:
    signs = [-1.0 if i % 5 == 0 else 1.0 for i in range(ORDER)]
    shifted = grid(9) | {(i, i): 9 + (2 if sign > 0 else -20) for i, sign in enumerate(signs)}
    x = ramp(ORDER, 7)
    files = ["--rhs", put_columns("b", times(shifted, x)), "--signs", put_columns("s", signs)]
    deltas = ["--set", "delta_w=2", "--set", "delta_c=20"]
    (report,) = THREE.reports("solve", put_matrix("a", grid(9)), *files, *deltas, "--out", "x")
    assert values_in("x") == pytest.approx(x, abs=1e-10)
    assert report["inertia"]["negative"] == signs.count(-1)


def test_saved_ordering() -> None:
    a = put_matrix("a", grid())
    (saved,) = THREE.reports("analyze", a, "--save-ordering", "p", "--set", "reordering_alg=amd")
    assert sorted(map(int, Path("p").read_text().splitlines()[3:])) == list(range(1, ORDER + 1))
    (used,) = THREE.reports("solve", a, "--ordering", "p", "--out", "x")
    assert (saved["ordering"], used["ordering"]) == ("amd", "user")
    assert values_in("x") == pytest.approx([1] * ORDER, abs=1e-10)


@pytest.mark.parametrize(
    ("ranks", "precision", "error"),
    [(1, "double", 1e-13), (3, "double", 1e-13), (3, "float", 1e-5)],
)
def test_bench(ranks: int, precision: str, error: float) -> None:
    words = ["--repeat", "3", "--nrhs", "2", "--precision", precision]
    (report,) = Program(ranks).reports("bench", put_matrix("a", grid()), *words)
    assert (report["ranks"], report["repeat"], report["nrhs"]) == (ranks, 3, 2)
    assert report["solved"] and report["gathered"] is False
    assert report["unrefined_error"] < error
    assert {"analysis", "refactorization", "solve"} <= report["time_ms"].keys()


@on_any_ranks
def test_a_numerical_failure_spares_the_next_matrix(program: Program) -> None:
    words = [put_matrix("a", grid(-4)), put_matrix("b", grid()), "--structure", "spd", "--out", "x"]
    reports = program.reports("solve", *words, status=1)
    assert [report["solved"] for report in reports] == [False, True]
    assert not Path("x").exists()


def test_a_singular_matrix_is_gathered() -> None:
    a = put_matrix("a", grid() | {(ORDER, ORDER): 0})
    out, err = THREE.run("solve", a, "--rhs", put_columns("b", [1] * (ORDER + 1)), status=1)
    assert out.count("3 ranks") == out.count("rank 0 factored the whole matrix") == 1
    assert err.count("the matrix is singular") == 1


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("solve a absent", 2, "absent"),
        ("solve a --set no_such_name=1", 2, "no_such_name"),
        ("solve a --set memory_limit=1", 3, "memory_limit"),
        ("profile a", 2, "use sds profile"),
        ("tune", 2, "use sds tune"),
        ("bench a --batch 2", 2, "--batch runs only in one process"),
    ],
)
def test_an_error_is_printed_once(words: str, status: int, cause: str) -> None:
    put_matrix("a", grid())
    _, err = THREE.run(*words.split(), status=status)
    (line,) = [line for line in err.splitlines() if line.startswith("sds-mpi: ")]
    assert cause in line


def test_help_and_version() -> None:
    overview, _ = THREE.run("--help")
    commands = [line.split()[1] for line in overview.splitlines() if line.startswith("  sds-mpi ")]
    assert commands == ["solve", "analyze", "bench"]
    flags, _ = THREE.run("bench", "--help")
    assert flags.count("usage: sds-mpi bench") == 1 and "--batch" not in flags
    (version,) = THREE.run("--version")[0].splitlines()
    assert version.startswith("sds-mpi ")


def test_without_a_launcher(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OMPI_MCA_ess_singleton_isolated", "1")  # so that Open MPI needs no ssh
    (report,) = Program(None).reports("solve", put_matrix("a", grid()), "--out", "x")
    assert report["ranks"] == 1
    assert values_in("x") == pytest.approx([1] * ORDER, abs=1e-10)
