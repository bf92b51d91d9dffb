"""bench/cpu/compare.py --indefinite, with solvers whose times and answers are known."""

import subprocess
import sys

import pytest

SOLVER = """
import json, sys
if len(sys.argv) == 1:
    print(*SETTINGS, sep="\\n")
    sys.exit()
assert sys.argv[2] == "indefinite" and sys.argv[5].endswith("b_07.mtx")
if sys.argv[4] not in SETTINGS:
    sys.exit(1)
step, error, residual, negative = SETTINGS[sys.argv[4]]
print("a version", json.dumps({"analysis": 1, "megabytes": 1}), sep="\\n", flush=True)
turn = {"refactorization": [step - 1], "solve": [1], "bits_repeat": True}
turn |= {"backward_error": error, "residual": residual, "negative": negative}
for line in sys.stdin:
    print(json.dumps(turn), flush=True)
"""

PEER = {
    "amd": (1, 0, 0, [5, 5]),
    "pivoting inaccurate": (2, 1, 1e-3, [5, 5]),
    "pivoting miscounting": (3, 0, 0, [5, 6]),
    "pivoting noisy": (12, 1, 1e-9, [5, 5]),
    "pivoting slow": (20, 0, 0, [5, 5]),
}


@pytest.fixture
def compare(root, tmp_path, stand_in):
    def run(sds):
        """A setting gives a step's time, backward error, residual and negative eigenvalues."""
        for name, settings in ("sds", sds), ("mumps", PEER), ("qdldl", PEER):
            stand_in(f"bench/cpu/time-{name}", f"SETTINGS = {settings}\n{SOLVER}", sys.executable)
        matrix = tmp_path / "qp" / "K_07.mtx"
        matrix.parent.mkdir()
        matrix.with_name("b_07.mtx").touch()
        command = [sys.executable, root / "bench" / "cpu" / "compare.py", tmp_path]
        command += ["--indefinite", matrix, "--threads", "1", "--turns", "1"]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    return run


def test_a_peer_enters_with_its_fastest_accurate_setting(compare):
    reply = compare({"default": (6, 0, 0, [5, 5]), "bare symmetric": (4, 1, 1, None)})
    assert "| qp/K_07 | 6 | MUMPS, pivoting noisy, 1 | 12 | 2.00 |" in reply.stdout
    assert "| qp/K_07 | 6 | bare symmetric | 4 | 1.50 |" in reply.stdout
    assert "inaccurate) has a backward error of 1e+00 and a residual of 1e-03" in reply.stderr
    assert "miscounting) has 5 to 6 negative pivots, not 5" in reply.stderr
    assert "qdldl" not in (reply.stdout + reply.stderr).lower()


def test_an_unconfirmed_inertia_excludes_no_setting(compare):
    reply = compare({"default": (6, 0, 0, None)})
    assert "| qp/K_07 | 6 | MUMPS, pivoting miscounting, 1 | 3 | 0.50 |" in reply.stdout
    assert "bare" not in reply.stdout
