"""The programs of bench/mpi, on equal grids that share no entry."""

import os
import subprocess
from pathlib import Path

import pytest

GRIDS, SIDE = 4, 40
LAUNCH = Path(__file__).with_name("launch")


@pytest.fixture
def grids(tmp_path):
    n = GRIDS * SIDE**2
    entries = [f"{i + 1} {i + 1} 4" for i in range(n)]
    entries += [f"{i + 1} {i} -1" for i in range(n) if i % SIDE]
    entries += [f"{i + 1} {i + 1 - SIDE} -1" for i in range(n) if i % SIDE**2 >= SIDE]
    header = ["%%MatrixMarket matrix coordinate real symmetric", f"{n} {n} {len(entries)}"]
    path = tmp_path / "grids.mtx"
    path.write_text("\n".join(header + entries) + "\n")
    return path


def table(*command):
    output = subprocess.check_output(command, text=True, timeout=120)
    lines = [line.split("|")[1:-1] for line in output.splitlines() if line.startswith("|")]
    names, _, *rows = [[cell.strip() for cell in line] for line in lines]
    return [dict(zip(names, row, strict=True)) for row in rows]


def test_each_rank_is_predicted_to_take_one_grid(grids):
    one, four = table(os.environ["ESTIMATE"], grids, "1", str(GRIDS))
    assert float(one["With blocks"]) == 1
    assert float(four["Largest share of L"]) == pytest.approx(1 / GRIDS, rel=0.1)
    assert 2 < float(four["Speed-up"]) <= GRIDS


def test_every_contender_solves_the_system(grids):
    rows = table(LAUNCH, "3", os.environ["VERSUS_MUMPS"], grids, "spd", "2")
    assert [row["Ranks"] for row in rows[:4]] == ["1", "1", "3", "3"]
    assert all(0 < float(row["Backward error"]) < 1e-13 for row in rows)
