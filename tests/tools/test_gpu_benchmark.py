"""bench/gpu/benchmark.py, with solvers whose times are known."""

import subprocess
import sys

import pytest

SOLVER = """
import json, sys
if len(sys.argv) == 1:
    print("default", *CHOICES, sep="\\n")
    sys.exit()
analysis, refactorization = TIMES
for choice in sys.argv[4].split(","):
    slower_analysis, slower_step = CHOICES.get(choice, (1, 1))
    if not slower_step:
        sys.exit(1)
    analysis *= slower_analysis
    refactorization *= slower_step
print("a version", json.dumps({"analysis": analysis, "megabytes": 1}), sep="\\n", flush=True)
for line in sys.stdin:
    turn = {"refactorization": [refactorization], "solve": [1], "backward_error": 1e-16}
    print(json.dumps(turn | {"bits_repeat": sys.argv[2] != RACY}), flush=True)
"""


@pytest.fixture
def solver(stand_in):
    def write(name, times, choices=None, racy=None):
        """`choices` multiply the two times; 0 is a refusal. `racy` is a structure."""
        source = f"TIMES, CHOICES, RACY = {times}, {choices or {}}, {racy!r}\n{SOLVER}"
        stand_in(f"bench/gpu/time-{name}", source, sys.executable)

    return write


@pytest.fixture
def benchmark(root, tmp_path, stand_in):
    def run(device):
        stand_in("bench/gpu/device-name", f"echo '{device}'")
        (tmp_path / "lap3d_40.mtx").touch()
        script = root / "bench" / "gpu" / "benchmark.py"
        command = [sys.executable, script, tmp_path, tmp_path / "lap3d_40.mtx", "--turns", "1"]
        reply = subprocess.run(command, capture_output=True, text=True)
        return reply.returncode, reply.stdout

    return run


def test_cudss_gets_its_best_settings_for_a_step_and_for_a_run(solver, benchmark):
    solver("sds", (100, 1))
    choices = {"a=1": (1, 0.5), "a=2": (1, 0.25), "b=1": (1, 0), "c=1": (1, 3), "d=1": (9, 0.5)}
    solver("cudss", (1000, 16), choices, racy="spd")
    status, report = benchmark("NVIDIA H200")
    assert status == 0
    assert "| SDS | default | 100 | 1 | 1 | 500 |" in report
    assert "| cuDSS | a=2,d=1 | 9000 | 2 | 1 | 9600 |" in report
    assert "| cuDSS | a=2 | 1000 | 4 | 1 | 2000 |" in report
    assert "| lap3d_40 | 10.00 | 2.00 | 1.00 | 4.00 |" in report
    assert "published" not in report


def test_sds_runs_alone_where_cudss_fails(solver, benchmark):
    solver("sds", (100, 1))
    solver("cudss", (1, 1), {"default": (1, 0)})
    status, report = benchmark("NVIDIA A10")
    assert status == 0 and "| spd | SDS |" in report and "cudss (default) failed" in report


def test_published_times_stand_beside_their_card(solver, benchmark):
    solver("sds", (100, 2))
    assert "| lap3d_40 | 1.0 | 13.2 | 6.60 | 1.25 | 1.25 |" in benchmark("NVIDIA H200")[1]


@pytest.mark.parametrize("device", ["NVIDIA H100", "NVIDIA H200 NVL", "NVIDIA H200 (simulated)"])
def test_published_times_stand_beside_no_other(solver, benchmark, device):
    solver("sds", (100, 2))
    status, report = benchmark(device)
    assert status == 0 and "no published times" in report and "13.2" not in report


def test_a_race_is_not_tried_again(solver, benchmark):
    solver("sds", (100, 1), racy="spd")
    status, report = benchmark("NVIDIA H200")
    assert status == 1 and "two different solutions" in report


def test_a_crash_is_not_taken_for_an_indefinite_matrix(stand_in, benchmark):
    stand_in("bench/gpu/time-sds", "kill -KILL $$")
    status, report = benchmark("NVIDIA H200")
    assert status == 1 and "failed with status -9" in report and "symmetric" not in report
