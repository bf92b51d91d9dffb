#!/usr/bin/env python3
"""Compares SDS with the other CPU solvers that were built, and prints Markdown tables.

Each peer tries each of its settings on one thread and on all. Its fastest then takes turns with
SDS and the other peers, so that all meet the same noise. Times are medians.

With --indefinite, SDS checks its inertia and its solution, while MUMPS and PARDISO pivot and do not
refine. A matrix K_NAME takes its right-hand side from the file b_NAME beside it, if there is one.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from report import BARE, SDS, STEPS_IN_A_RUN, Result, plot, tables

PEERS = ("cholmod", "pardiso", "mumps", "qdldl")
PIVOTING_PEERS = ("pardiso", "mumps")
# Unbound, two OpenMP threads often share one processor for much of a turn. Only the peers get this,
# since SDS has threads of its own.
OPENMP_SETTINGS = {"OMP_PROC_BIND": "true", "KMP_WARNINGS": "0"}
TURN_MS = 60
MOST_TIMED_MS = 3000  # A solver that has used this much takes no more turns.
WORST_BACKWARD_ERROR = 1e-4  # No solver refines or pivots here.
# With --indefinite, an answer counts if its backward error or its relative residual is under this.
# The first alone would reject a good unrefined answer for the noise in a row of tiny terms.
WORST_PIVOTED_ERROR = 1e-6
STATUS_NUMERICAL = 1  # The exit status after a failed pivot.


class SolverError(Exception):
    """The solver refused the matrix or the setting, or gave a wrong answer."""

    def __init__(self, result: Result, cause: str, status: int = 0) -> None:
        super().__init__(f"{result.solver} ({result.setting}) {cause}")
        self.solver, self.status = result.solver, status


class Runner:
    """One solver's process. It is stopped between turns, so that its threads cannot spin."""

    def __init__(self, command: list[str | Path], result: Result) -> None:
        self.result = result
        self.is_checked = "indefinite" in command
        self.refactorizations: list[float] = []
        self.solves: list[float] = []
        threads = str(result.threads)
        names = ("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
        openmp = {} if result.solver == SDS else dict.fromkeys(names, threads) | OPENMP_SETTINGS
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | openmp,
        )

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()

    def read_line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            status = self.process.wait()
            raise SolverError(self.result, f"failed with status {status}", status)
        return line.strip()

    def await_analysis(self) -> None:
        self.result.version = self.read_line()
        reply = json.loads(self.read_line())
        self.process.send_signal(signal.SIGSTOP)
        self.result.analysis, self.result.megabytes = reply["analysis"], reply["megabytes"]

    def take_turn(self) -> None:
        assert self.process.stdin
        if sum(self.refactorizations) > MOST_TIMED_MS:
            return
        self.process.send_signal(signal.SIGCONT)
        print(TURN_MS, file=self.process.stdin, flush=True)
        reply = json.loads(self.read_line())
        self.process.send_signal(signal.SIGSTOP)
        self.refactorizations += reply["refactorization"]
        self.solves += reply["solve"]
        result = self.result
        result.refactorization = statistics.median(self.refactorizations)
        result.solve = statistics.median(self.solves)
        result.backward_error = max(result.backward_error, reply["backward_error"])
        result.residual, result.negative = reply.get("residual", 0), reply.get("negative")
        # A checked refactorization may change its shift, by what it has learned.
        if result.solver == SDS and not (self.is_checked or reply["bits_repeat"]):
            raise SolverError(result, "gave two different solutions of one system")


class Contest:
    """All solvers on one matrix."""

    steps_in_a_run = STEPS_IN_A_RUN

    def __init__(self, folder: Path, matrix: Path, threads: int) -> None:
        self.folder, self.matrix, self.threads = folder, matrix, threads
        self.name = matrix.name.split(".")[0]
        if self.name.startswith("K_"):  # an iterate, in its problem's folder
            self.name = f"{matrix.resolve().parent.name}/{self.name}"
        self.structure = "spd"

    def find_structure(self) -> None:
        """Only a failed pivot shows that the matrix is not definite."""
        try:
            self.run([Result(self.name, SDS, "default", self.threads)], turns=0)
        except SolverError as error:
            if error.status != STATUS_NUMERICAL:
                raise
            self.structure = "symmetric"

    def program(self, solver: str) -> Path:
        return self.folder / f"time-{solver}"

    def command(self, result: Result) -> list[str | Path]:
        program = self.program(result.solver)
        return [program, self.matrix, self.structure, str(result.threads), result.setting]

    def judge(self, result: Result) -> None:
        if result.backward_error > WORST_BACKWARD_ERROR:
            raise SolverError(result, f"has a backward error of {result.backward_error:.0e}")

    def run(self, results: list[Result], turns: int) -> list[Result]:
        with ExitStack() as stack:
            runners = []
            for result in results:
                runner = Runner(self.command(result), result)
                runners.append(stack.enter_context(runner))
                runner.await_analysis()
            for _ in range(turns):
                for runner in runners:
                    runner.take_turn()
                    self.judge(runner.result)
        return results

    def settings(self, solver: str) -> list[str]:
        listed = subprocess.check_output([self.program(solver)], text=True).splitlines()
        pivoting = self.structure == "indefinite"
        return [setting for setting in listed if setting.startswith("pivoting") == pivoting]

    def try_settings(self, solver: str) -> list[Result]:
        results = []
        for setting in self.settings(solver):
            for threads in sorted({1, self.threads}):
                try:
                    results += self.run([Result(self.name, solver, setting, threads)], turns=1)
                except SolverError as error:
                    if self.structure == "indefinite":
                        print(f"  excluded, threads={threads}: {error}", file=sys.stderr)
        if not results:
            print(f"{self.name}: {solver} failed at every setting", file=sys.stderr)
        return results

    def own_entries(self) -> list[Result]:
        return [Result(self.name, SDS, "default", self.threads)]

    def hold(self, peers: list[str], turns: int) -> list[Result]:
        """A peer enters with its best setting for one step and, if another, for a whole run."""
        finalists = self.own_entries()
        for tried in filter(None, map(self.try_settings, peers)):
            best_run = min(tried, key=lambda result: result.whole_run(self.steps_in_a_run))
            for best in min(tried, key=Result.step), best_run:
                entry = Result(self.name, best.solver, best.setting, best.threads)
                if entry not in finalists:
                    finalists.append(entry)
        return self.run(finalists, turns)


class IndefiniteContest(Contest):
    """SDS's checked step against its own bare one, and against the peers that pivot."""

    rhs: Path | None = None
    negative: list[int] | None = None  # as SDS confirms them
    bare: str | None = None  # the first of BARE that factorizes the matrix

    def find_structure(self) -> None:
        self.structure = "indefinite"
        rhs = self.matrix.with_name("b_" + self.matrix.name.removeprefix("K_"))
        if rhs.exists():
            self.rhs = rhs
        else:
            print(f"  there is no {rhs.name}, so the right-hand side is made up", file=sys.stderr)
        checked = Result(self.name, SDS, "default", self.threads)
        self.negative = self.run([checked], turns=1)[0].negative
        if not self.negative:
            print("  SDS does not confirm the inertia, so none is compared", file=sys.stderr)
        for setting in BARE:
            try:
                self.run([Result(self.name, SDS, setting, self.threads)], turns=0)
                self.bare = setting
                return
            except SolverError as error:
                if error.status != STATUS_NUMERICAL:
                    raise

    def command(self, result: Result) -> list[str | Path]:
        return super().command(result) + ([self.rhs] if self.rhs else [])

    def judge(self, result: Result) -> None:
        if result.setting in BARE:
            return
        if self.negative and result.negative and result.negative != self.negative:
            counts = " to ".join(map(str, sorted(set(result.negative))))
            raise SolverError(result, f"has {counts} negative pivots, not {self.negative[0]}")
        if min(result.backward_error, result.residual) > WORST_PIVOTED_ERROR:
            errors = f"{result.backward_error:.0e} and a residual of {result.residual:.0e}"
            raise SolverError(result, f"has a backward error of {errors}")

    def own_entries(self) -> list[Result]:
        bare = [Result(self.name, SDS, self.bare, self.threads)] if self.bare else []
        return super().own_entries() + bare


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("matrices", type=Path, nargs="+", metavar="matrix")
    parser.add_argument("--indefinite", action="store_true", help="time checked steps")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--turns", type=int, default=7)
    parser.add_argument("--plot", type=Path, help="write an SVG chart here")
    parser.add_argument("--json", type=Path, help="write every figure here")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    folder = options.build / "bench" / "cpu"
    peers = [peer for peer in options.peers if (folder / f"time-{peer}").exists()]
    if options.indefinite:
        peers = [peer for peer in peers if peer in PIVOTING_PEERS]
    if not peers or not (folder / f"time-{SDS}").exists():
        sys.exit(f"{folder} lacks SDS's program or any peer's: see docs/cpu.md")
    if options.threads < 1 or options.turns < 1:
        sys.exit("--threads and --turns must be at least 1")
    kind = IndefiniteContest if options.indefinite else Contest
    results: list[Result] = []
    for matrix in options.matrices:
        print(matrix, file=sys.stderr)
        try:
            contest = kind(folder, matrix, options.threads)
            contest.find_structure()
            results += contest.hold(peers, options.turns)
        except SolverError as error:
            sys.exit(f"{matrix}: {error}")
    print(tables(results))
    if options.plot:
        options.plot.write_text(plot(results), encoding="utf-8")
    if options.json:
        figures = {"version": 1, "results": [asdict(result) for result in results]}
        options.json.write_text(json.dumps(figures, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
