"""Threads, signals, and the company that the package keeps."""

import copy
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pysds
import pytest
from systems import assert_close, definite, dense_solve, grid, kkt, normal

ROOT = Path(__file__).parents[2]


def test_threads_may_share_a_factor():
    A, b = kkt(), normal(30)
    f, x = pysds.factorize(A), dense_solve(A, b)

    def work(factor):
        for _ in range(100):
            f.refactorize(factor * A.data)
            found = f.solve(b)
            assert_close(found * round(x[0] / found[0]), x)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, 2, 3, 4]))


def test_another_thread_runs_during_a_call():
    """With so long a time slice, it can run only when a call lets go of the GIL."""
    f, b = pysds.factorize(grid(12, 3), triangle="lower"), normal(12**3)
    before = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        for call in f.refactorize, lambda: f.solve(b, out=b.copy()):
            gate, has_run = threading.Event(), threading.Event()
            other = threading.Thread(target=lambda g=gate, r=has_run: (g.wait(), r.set()))
            other.start()
            gate.set()
            assert any(call() is gate or has_run.is_set() for _ in range(10000))
            other.join()
    finally:
        sys.setswitchinterval(before)


def test_ctrl_c_stops_an_analysis(monkeypatch):
    """Run to its end, this analysis would fail on its memory limit."""
    analyze = pysds._core.analyze

    def analyze_until_the_alarm(solver):
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            analyze(solver)
        except MemoryError:
            pytest.fail("the analysis was not stopped")

    monkeypatch.setattr(pysds._core, "analyze", analyze_until_the_alarm)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            pysds.Factor(grid(50, 3), reordering_alg="nd", nd_nseps=64, memory_limit=1)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert caught.value.__context__ is None


def test_a_copy_would_share_the_solver_so_there_is_none():
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(pysds.factorize(kkt()))


def test_metis_is_the_private_copy():
    f = pysds.factorize(definite(), reordering_alg="metis")
    assert f.get("metis_mode") == "private"


def test_ipopt_takes_the_options(capfd):
    casadi = pytest.importorskip("casadi")
    x = casadi.SX.sym("x", 2)
    options = pysds.ipopt_options() | {"ma97_print_level": 1, "print_level": 0}
    nlp = {"x": x, "f": casadi.sumsqr(x), "g": x[0] + 2 * x[1]}
    result = casadi.nlpsol("test", "ipopt", nlp, {"ipopt": options})(lbg=5, ubg=5)
    assert_close(result["x"].full().ravel(), np.array([1, 2]), 1e-8)
    assert "sds_ipopt:" in capfd.readouterr().err


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    A = definite()
    names = {"A": A, "A2": 2 * A, "b": normal(30)}
    assert blocks
    for block in blocks:
        if "casadi" in block:
            casadi = names["casadi"] = pytest.importorskip("casadi")
            x = casadi.SX.sym("x")
            names["nlp"] = {"x": x, "f": x * x}
        if "cupy" not in block:
            exec(block, names)
