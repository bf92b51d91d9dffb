#!/usr/bin/env python3
"""Times SDS on the GPU, in turns with cuDSS where that was built. Writes a table and a plot.

cuDSS enters with the fastest of its settings for a step and, if another, for a whole run.
With no matrix given, it makes those that matrices.txt names.
"""

import argparse
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[1:1] = [str(HERE.parent / "cpu"), str(HERE.parent)]

from compare import Contest, SolverError  # noqa: E402
from findings import CUDSS, STEPS_IN_A_RUN, Findings, Trial  # noqa: E402
from matrices import MatrixError, make  # noqa: E402
from report import SDS, Result  # noqa: E402

# In a folder, these are not matrices.
VECTORS = ("b_*", "*_b.*", "signs.*", "*_signs.*")
MATRICES = ("*.mtx", "*.mtx.*", "*.rb", "*.rsa", "*.tar.gz")


def expand(path: Path) -> list[Path]:
    """A file, or the matrices in a folder and below it."""
    if path.is_file():
        return [path]
    files = sorted(file for pattern in MATRICES for file in path.rglob(pattern))
    files = [file for file in files if not any(map(file.match, VECTORS))]
    if not files:
        sys.exit(f"{path} is neither a file nor a folder with any of {', '.join(MATRICES)}")
    return files


class DeviceContest(Contest):
    steps_in_a_run = STEPS_IN_A_RUN

    def try_settings(self, solver: str) -> list[Result]:
        """Adds each NAME=VALUE to the defaults in turn, and keeps those that shorten a step."""

        def attempt(setting: str) -> Result:
            return self.run([Result(self.name, solver, setting, self.threads)], turns=1)[0]

        default, *choices = self.settings(solver)
        tried = [attempt(default)]
        kept: dict[str, str] = {}
        for choice in choices:
            candidate = kept | {choice.partition("=")[0]: choice}
            with suppress(SolverError):
                tried.append(attempt(",".join(candidate.values())))
                if min(tried, key=Result.step) is tried[-1]:
                    kept = candidate
        return tried


def run_trial(programs: Path, matrix: Path, definite: bool, rivals: list[str], turns: int) -> Trial:
    """Cholesky if it serves every solver, then LDL'. Failing both, SDS runs alone.

    `definite` says that the matrix is known to be so. A failure of SDS itself ends the trial, since
    a second try could hide a race.
    """
    contest = DeviceContest(programs, matrix, len(os.sched_getaffinity(0)))
    trial = Trial(contest.name)
    if not definite:
        contest.find_structure()
    structures = ["spd", "symmetric"] if contest.structure == "spd" else ["symmetric"]
    for peers, structure in [*((rivals, each) for each in structures), ([], structures[0])]:
        contest.structure = structure
        try:
            trial.results, trial.structure = contest.hold(peers, turns), structure
            break
        except SolverError as error:
            trial.failures.append(f"as {structure}, {error}")
            if error.solver == SDS:
                break
    return trial


def device_name(programs: Path) -> str:
    if not all((programs / name).exists() for name in ("device-name", f"time-{SDS}")):
        sys.exit(f"{programs} lacks the benchmark's programs: see docs/gpu-benchmark.md")
    reply = subprocess.run([programs / "device-name"], capture_output=True, text=True, check=False)
    if reply.returncode != 0:
        sys.exit(reply.stderr.strip())
    return reply.stdout.strip()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("paths", type=Path, nargs="*", metavar="path", help="a matrix or a folder")
    parser.add_argument("--make", nargs="+", metavar="NAME", help="make and time these matrices")
    parser.add_argument("--turns", type=int, default=7, help="each solver's (default: 7)")
    parser.add_argument("--out", type=Path, help="for the results (default: BUILD/gpu-results)")
    options = parser.parse_args()
    if options.turns < 1:
        parser.error("--turns must be at least 1")
    if not options.paths and not options.make:
        options.make = (HERE / "matrices.txt").read_text(encoding="ascii").split()
    return options


def main() -> int:
    options = parse_arguments()
    files = [file for path in options.paths for file in expand(path)]
    programs = options.build / "bench" / "gpu"
    findings = Findings(device_name(programs))
    rivals = [CUDSS] if (programs / f"time-{CUDSS}").exists() and not findings.simulated() else []
    out = options.out or options.build / "gpu-results"
    out.mkdir(parents=True, exist_ok=True)

    for source in [*(options.make or []), *files]:
        print(source, file=sys.stderr)
        try:
            path = source if isinstance(source, Path) else make(source, options.build / "matrices")
            trial = run_trial(programs, path, isinstance(source, str), rivals, options.turns)
        except (MatrixError, SolverError) as error:
            trial = Trial(str(source), failures=[str(error)])
        findings.trials.append(trial)
        findings.save(out)  # A run that is cut short keeps what it has.
    print(findings.markdown())
    return 0 if all(trial.results for trial in findings.trials) else 1


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # ends the solvers too
    try:
        sys.exit(main())
    except OSError as fault:
        sys.exit(str(fault))
