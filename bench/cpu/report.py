"""The CPU benchmark's results, as Markdown tables and as an SVG chart."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import pairwise

SDS = "sds"
COLOURS = {"cholmod": "#0072b2", "pardiso": "#d55e00", "mumps": "#009e73", "qdldl": "#cc79a7"}
STEPS_IN_A_RUN = 20
BARE = ("bare spd", "bare symmetric")  # SDS's settings that check nothing, beside a checked run


@dataclass
class Result:
    """One solver at one setting on one matrix. Times are in milliseconds."""

    matrix: str
    solver: str
    setting: str
    threads: int
    version: str = ""
    analysis: float = 0
    refactorization: float = 0
    solve: float = 0
    megabytes: float = 0
    backward_error: float = 0
    residual: float = 0  # max |b - A x| / max |b|
    negative: list[int] | None = None  # the fewest and most negative eigenvalues that it counted

    def step(self) -> float:
        return self.refactorization + self.solve

    def whole_run(self, steps: int = STEPS_IN_A_RUN) -> float:
        return self.analysis + steps * self.step()

    def label(self) -> str:
        return f"{self.solver.upper()}, {self.setting}, {self.threads}"


def contests(results: list[Result]) -> list[tuple[Result, list[Result]]]:
    """SDS's result and the peers', for each matrix that a peer solved. SDS's comes first."""
    groups: list[tuple[Result, list[Result]]] = []
    for result in results:
        if result.solver != SDS:
            groups[-1][1].append(result)
        elif result.setting not in BARE:
            groups.append((result, []))
    return [group for group in groups if group[1]]


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def details(results: list[Result]) -> str:
    header = ["Matrix", "Solver, setting, threads", "Analysis, ms", "Refactor, ms", "Solve, ms"]
    return table(
        [*header, "Peak MiB", "Backward error", "Residual / b"],
        (
            [r.matrix, r.label()]
            + [figure(value) for value in (r.analysis, r.refactorization, r.solve, r.megabytes)]
            + [f"{r.backward_error:.0e}", f"{r.residual:.0e}"]
            for r in results
        ),
    )


def summary(results: list[Result]) -> str:
    rows, gains, run_gains = [], [], []
    for ours, peers in contests(results):
        fastest = min(peers, key=Result.step)
        gains.append(fastest.step() / ours.step())
        run_gains.append(min(map(Result.whole_run, peers)) / ours.whole_run())
        times = [figure(ours.step()), fastest.label(), figure(fastest.step())]
        rows.append([ours.matrix, *times, f"{gains[-1]:.2f}", f"{run_gains[-1]:.2f}"])
    if gains:
        means = [f"{statistics.geometric_mean(values):.2f}" for values in (gains, run_gains)]
        rows.append(["Geometric mean", "", "", "", *means])
    header = ["Matrix", "SDS, ms", "Fastest peer, setting, threads", "Its ms", "Gain"]
    return table([*header, f"Gain over analysis + {STEPS_IN_A_RUN} steps"], rows)


def cost_of_checks(results: list[Result]) -> str:
    """A bare result follows the checked one of its matrix."""
    rows = []
    for ours, bare in pairwise(results):
        if bare.setting in BARE:
            times = [figure(ours.step()), bare.setting, figure(bare.step())]
            rows.append([ours.matrix, *times, f"{ours.step() / bare.step():.2f}"])
    header = ["Matrix", "SDS checked, ms", "Setting", "Its ms", "Checked / bare"]
    return table(header, rows) if rows else ""


def tables(results: list[Result]) -> str:
    versions = "\n".join(f"- {version}" for version in sorted({r.version for r in results}))
    parts = [details(results), "Refactor + solve:", summary(results), cost_of_checks(results)]
    return "\n\n".join([*filter(None, parts), versions])


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{colour}" opacity="0.85"/>'


def line(start: tuple[float, float], end: tuple[float, float], colour: str) -> str:
    return f'<path d="M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}" stroke="{colour}"/>'


def svg(width: int, height: int, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def plot(results: list[Result]) -> str:
    """A row for each matrix, with each peer's time over SDS's on a logarithmic axis."""
    groups = contests(results)
    logs = [math.log2(peer.step() / ours.step()) for ours, peers in groups for peer in peers]
    low, high = math.floor(min([0, *logs])), math.ceil(max([1, *logs]))
    left, right, top, pitch = 200, 730, 60, 24
    bottom = top + pitch * len(groups)

    def place(ratio: float) -> float:
        return left + (right - left) * (math.log2(ratio) - low) / (high - low)

    parts = [text(left, 20, "Refactor + solve: each peer's time as a multiple of SDS's")]
    for index, solver in enumerate(COLOURS):
        x = left + 110.0 * index
        parts += [dot(x + 5, 40, COLOURS[solver]), text(x + 15, 44, solver.upper())]
    for ratio in (2.0**power for power in range(low, high + 1)):
        x = place(ratio)
        parts.append(line((x, top), (x, bottom), "#000" if ratio == 1 else "#ddd"))
        parts.append(text(x, bottom + 18, "SDS" if ratio == 1 else f"{ratio:g}", "middle"))
    for index, (ours, peers) in enumerate(groups):
        y = top + pitch * (index + 0.5)
        parts += [line((left, y), (right, y), "#eee"), text(left - 10, y + 4, ours.matrix, "end")]
        for solver in sorted({peer.solver for peer in peers}):
            best = min(peer.step() for peer in peers if peer.solver == solver)
            stagger = 3 * (list(COLOURS).index(solver) - (len(COLOURS) - 1) / 2)
            parts.append(dot(place(best / ours.step()), y + stagger, COLOURS[solver]))
    return svg(right + 30, bottom + 30, parts)
