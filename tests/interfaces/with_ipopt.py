#!/usr/bin/env python3
"""Run the plug-in inside the real Ipopt that CasADi ships. Usage: with_ipopt.py PLUGIN

Exits with 77, which Meson counts as skipped, where CasADi is absent.
"""

import os
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

try:
    import casadi as ca
except ImportError:
    print("CasADi is not installed; tests/interfaces/run-ipopt installs it and runs these tests")
    sys.exit(77)

PLUGIN = str(Path(sys.argv[1]).resolve())
HS071_OPTIMUM = 17.0140173


def ipopt(x: Any, f: Any, g: Any, **options: object) -> Any:
    options = {"linear_solver": "ma97", "hsllib": PLUGIN, "print_level": 0, "sb": "yes", **options}
    nlp = {"x": x, "f": f, "g": g}
    return ca.nlpsol("test", "ipopt", nlp, {"ipopt": options, "print_time": False})


def hs071(**options: object) -> Any:
    x = ca.SX.sym("x", 4)
    f = x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2]
    return ipopt(x, f, ca.vertcat(x[0] * x[1] * x[2] * x[3], ca.sumsqr(x)), **options)


def solve_hs071(solver: Any) -> Any:
    return solver(x0=[1, 5, 5, 1], lbx=1, ubx=5, lbg=[25, 40], ubg=[ca.inf, 40])


class PluginInIpopt(unittest.TestCase):
    def assert_optimal(self, solver: Any, result: Any, optimum: float) -> None:
        self.assertEqual(solver.stats()["return_status"], "Solve_Succeeded")
        self.assertAlmostEqual(float(result["f"]), optimum, delta=1e-6 * max(1, abs(optimum)))

    def test_takes_the_path_that_mumps_takes(self) -> None:
        ours, theirs = hs071(), hs071(linear_solver="mumps")
        self.assert_optimal(ours, solve_hs071(ours), float(solve_hs071(theirs)["f"]))
        self.assertEqual(ours.stats()["iter_count"], theirs.stats()["iter_count"])

    def test_options_that_change_how_ipopt_calls_it(self) -> None:
        variants: list[dict[str, object]] = [
            {"ma97_order": "amd"},
            {"ma97_order": "metis"},
            {"ma97_order": "best"},
            {"ma97_order": "matched-auto"},
            {"ma97_order": "matched-metis", "ma97_scaling": "mc64"},
            {"ma97_u": 1e-4},
            {"hessian_approximation": "limited-memory"},
            {"mu_strategy": "adaptive"},
            {"start_with_resto": "yes"},
            {"constr_mult_init_max": 0},
            {"neg_curv_test_tol": 1e-12},
        ]
        for options in variants:
            with self.subTest(**options):
                solver = hs071(**options)
                for _ in range(2):
                    self.assert_optimal(solver, solve_hs071(solver), HS071_OPTIMUM)

    def test_inertia_leads_past_saddle_points(self) -> None:
        x = ca.SX.sym("x", 20)
        solver = ipopt(x, ca.dot(ca.DM(range(1, 21)), x**2), ca.sumsqr(x))
        self.assert_optimal(solver, solver(x0=[0.01] * 19 + [1], lbg=1, ubg=1), 1)

    def test_negative_diagonal_is_no_constraint(self) -> None:
        x = ca.SX.sym("x", 3)
        solver = ipopt(x, ca.sumsqr(x**2 - 1), ca.SX(0, 1))
        self.assert_optimal(solver, solver(x0=0.01), 0)

    def test_dependent_constraints(self) -> None:
        x = ca.SX.sym("x", 4)
        solver = ipopt(x, ca.sumsqr(x), ca.vertcat(ca.sum1(x) - 2, 3 * ca.sum1(x) - 6))
        self.assert_optimal(solver, solver(x0=[3, 1, 4, 1], lbg=0, ubg=0), 1)

    def test_inconsistent_constraints(self) -> None:
        x = ca.SX.sym("x", 4)
        solver = ipopt(x, ca.sumsqr(x), ca.vertcat(ca.sum1(x) - 2, ca.sum1(x) - 3))
        solver(x0=[3, 1, 4, 1], lbg=0, ubg=0)
        self.assertEqual(solver.stats()["return_status"], "Infeasible_Problem_Detected")

    def test_ill_conditioned_fit_reaches_the_optimum(self) -> None:
        n = 5000
        x = ca.SX.sym("x", n)
        data = ca.sqrt(ca.linspace(0, 1, n)) + 0.1 * ca.sin(ca.DM(range(1, n + 1)))
        problem = (x, ca.sumsqr(x - data), ca.diff(x, 2))
        ours, theirs = ipopt(*problem), ipopt(*problem, linear_solver="mumps")
        self.assert_optimal(ours, ours(lbg=0), float(theirs(lbg=0)["f"]))

    def test_beam_with_a_quasi_newton_hessian(self) -> None:
        """A clamped beam, y'' + y^3 / 10 = u, tracks a step. Its rows are not divided by h^2."""
        n = 2000
        h = 1 / n
        y, u = ca.SX.sym("y", n + 1), ca.SX.sym("u", n - 1)
        step = ca.DM([float(2 * i > n) for i in range(n + 1)])
        bending = y[: n - 1] - 2 * y[1:n] + y[2:] + h * h * (0.1 * y[1:n] ** 3 - u)
        problem = (
            ca.vertcat(y, u),
            (ca.sumsqr(y - step) + 1e-3 * ca.sumsqr(u)) / 2,
            ca.vertcat(y[0], bending, y[1] - y[0]),
        )
        bound = ca.DM([ca.inf] * (n + 1) + [20] * (n - 1))
        ours = ipopt(*problem, hessian_approximation="limited-memory")
        theirs = ipopt(*problem, hessian_approximation="limited-memory", linear_solver="mumps")
        result, reference = (s(lbx=-bound, ubx=bound, lbg=0, ubg=0) for s in (ours, theirs))
        self.assertEqual(ours.stats()["return_status"], theirs.stats()["return_status"])
        self.assertLessEqual(ours.stats()["iter_count"], 2 * theirs.stats()["iter_count"])
        self.assert_optimal(ours, result, float(reference["f"]))

    def test_bad_option_stops_ipopt(self) -> None:
        solver = hs071()
        with mock.patch.dict(os.environ, SDS_IPOPT_OPTIONS="no_such_name=1"):
            solve_hs071(solver)
        self.assertFalse(solver.stats()["success"])
        self.assert_optimal(solver, solve_hs071(solver), HS071_OPTIMUM)

    def test_dump_has_every_iteration(self) -> None:
        solver = hs071()
        with tempfile.TemporaryDirectory() as folder:
            with mock.patch.dict(os.environ, SDS_IPOPT_DUMP=folder):
                solve_hs071(solver)
            run = Path(folder, "run_000")
            self.assertGreater(len(list(run.glob("K_*.mtx"))), solver.stats()["iter_count"])
            signs = (run / "signs.mtx").read_text().splitlines()[2:]
        self.assertEqual(signs, ["1"] * 5 + ["-1"] * 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
