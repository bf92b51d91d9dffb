"""The GPU benchmark's results, as a Markdown table, an SVG chart and JSON."""

import csv
import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

from report import SDS, Result, dot, figure, line, svg, table, text

CUDSS = "cudss"
NAMES = {SDS: "SDS", CUDSS: "cuDSS"}
COLOURS = {SDS: "#0072b2", CUDSS: "#d55e00"}
PHASES = ("refactorization", "solve")
STEPS_IN_A_RUN = 200
PUBLISHED = Path(__file__).with_name("published.csv")
PANEL, GAP, TOP, PITCH = 300, 50, 76, 24  # the chart's measures, in pixels


def phase_times(result: Result) -> tuple[float, float, float, float]:
    return result.analysis, result.refactorization, result.solve, result.whole_run(STEPS_IN_A_RUN)


@dataclass
class Trial:
    """The solvers that passed the checks on one matrix, SDS first, and the attempts that failed."""

    matrix: str
    structure: str = ""
    results: list[Result] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass
class Findings:
    device: str
    trials: list[Trial] = field(default_factory=list)

    def simulated(self) -> bool:
        return self.device.endswith("(simulated)")

    def unit(self) -> str:
        return "simulated ms" if self.simulated() else "ms"

    def results(self) -> list[Result]:
        return [result for trial in self.trials for result in trial.results]

    def times(self) -> str:
        header = ["Matrix", "Structure", "Solver", "Setting", "Analysis, host ms"]
        header += [f"Refactor, {self.unit()}", f"Solve, {self.unit()}"]
        header += [f"Analysis + {STEPS_IN_A_RUN} steps, {self.unit()}", "Device MiB"]
        return table(
            [*header, "Backward error"],
            (
                [r.matrix, trial.structure, NAMES[r.solver], r.setting]
                + [figure(value) for value in (*phase_times(r), r.megabytes)]
                + [f"{r.backward_error:.0e}"]
                for trial in self.trials
                for r in trial.results
            ),
        )

    def ratios(self) -> str:
        rows = []
        for trial in self.trials:
            if len(trial.results) > 1:
                ours, *theirs = map(phase_times, trial.results)
                gains = (min(times[k] for times in theirs) / ours[k] for k in range(len(ours)))
                rows.append([trial.matrix, *(f"{gain:.2f}" for gain in gains)])
        if not rows:
            return self.published()
        header = ["Matrix", "Analysis", "Refactor", "Solve", f"Analysis + {STEPS_IN_A_RUN} steps"]
        return f"cuDSS's best time over SDS's:\n\n{table(header, rows)}"

    def published(self) -> str:
        """Others' times for cuDSS, if they are for this very card."""
        lines = PUBLISHED.read_text(encoding="ascii").splitlines()
        records = csv.DictReader(line for line in lines if not line.startswith("#"))
        known = {record["matrix"]: record for record in records if record["device"] == self.device}
        rows = []
        for trial in self.trials:
            if trial.structure == "spd" and (record := known.get(trial.matrix)):
                rows.append([trial.matrix, record["version"]])
                for phase in PHASES:
                    theirs, ours = record[phase], getattr(trial.results[0], phase)
                    rows[-1] += [theirs, theirs and f"{float(theirs) / ours:.2f}"]
        if not rows:
            return "This run has no times for cuDSS, and no published times apply to it."
        header = ["Matrix", "cuDSS", "Refactor, ms", "Over SDS's", "Solve, ms", "Over SDS's"]
        return (
            "This run has no times for cuDSS. These are its published times on another "
            f"{self.device}, from exanauts/SparseDirectSolver.jl:\n\n{table(header, rows)}"
        )

    def markdown(self) -> str:
        kind = "Simulated, not measured," if self.simulated() else "Measured"
        notes = sorted({result.version for result in self.results()})
        notes += [f"{trial.matrix}: {cause}" for trial in self.trials for cause in trial.failures]
        listing = "\n".join(f"- {note}" for note in notes)
        return f"{kind} on {self.device}.\n\n{self.times()}\n\n{self.ratios()}\n\n{listing}\n"

    def panel(self, phase: str, left: float) -> list[str]:
        """A row for each matrix, with each solver's time on a logarithmic axis."""
        logs = [math.log10(getattr(r, phase)) for r in self.results() if getattr(r, phase) > 0]
        low, high = math.floor(min(logs, default=0)), math.floor(max(logs, default=0)) + 1
        bottom = TOP + PITCH * len(self.trials)

        def place(time: float) -> float:
            return left + PANEL * (math.log10(time) - low) / (high - low)

        parts = [text(left, TOP - 10, f"{phase.capitalize()}, {self.unit()}")]
        for time in (10.0**power for power in range(low, high + 1)):
            parts.append(line((place(time), TOP), (place(time), bottom), "#ddd"))
            parts.append(text(place(time), bottom + 18, f"{time:g}", "middle"))
        for row, trial in enumerate(self.trials):
            y = TOP + PITCH * (row + 0.5)
            parts.append(line((left, y), (left + PANEL, y), "#eee"))
            for result in trial.results:
                if getattr(result, phase) > 0:
                    parts.append(dot(place(getattr(result, phase)), y, COLOURS[result.solver]))
        return parts

    def chart(self) -> str:
        left = 30 + 8 * max(len(trial.matrix) for trial in self.trials)
        parts = [text(left, 20, self.device)]
        for index, solver in enumerate(dict.fromkeys(r.solver for r in self.results())):
            x = left + 80 * index
            parts += [dot(x + 5, 38, COLOURS[solver]), text(x + 15, 42, NAMES[solver])]
        for row, trial in enumerate(self.trials):
            parts.append(text(left - 10, TOP + PITCH * (row + 0.5) + 4, trial.matrix, "end"))
        for index, phase in enumerate(PHASES):
            parts += self.panel(phase, left + index * (PANEL + GAP))
        return svg(left + 2 * (PANEL + GAP), TOP + PITCH * len(self.trials) + 30, parts)

    def save(self, folder: Path) -> None:
        figures = {"version": 1, "simulated": self.simulated(), **asdict(self)}
        files = {"md": self.markdown(), "svg": self.chart(), "json": json.dumps(figures, indent=1)}
        for suffix, contents in files.items():
            (folder / f"benchmark.{suffix}").write_text(contents, encoding="utf-8")
