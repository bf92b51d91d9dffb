#!/usr/bin/env python3
"""Print each kernel's registers, spills and code size, and the cycles that a pivot takes.

Needs cuobjdump and nvdisasm, but no GPU. Exits with 1 if a kernel spills more than it may.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

INSTRUCTION_BYTES = 16
RECIPROCAL = "MUFU.RCP64H"

# Bytes of stack for each thread, for sm_90 by CUDA 13.0. Every other kernel must have none.
ALLOWED_SPILLS = {f"solve<Row<double, 4>, {kind}>": 96 for kind in range(3)}

# The compiler leaves these latencies to a scoreboard. They are Hopper's, in cycles.
LATENCIES = {"LDS": 30, "LDC": 30, "SHFL": 26, "MUFU": 40, "S2R": 25, "POPC": 20}
OTHER_LATENCY, OPERAND_LATENCY, TAKEN_BRANCH = 30, 12, 10
SCOREBOARDS = 6


@dataclass
class Instruction:
    text: str
    control: int  # the bits that schedule it

    @property
    def operation(self) -> str:
        return re.sub(r"^@\S+ ", "", self.text).split()[0]

    @property
    def is_conditional(self) -> bool:
        return self.text.startswith("@")

    @property
    def target(self) -> int | None:
        """The index of the instruction that it may branch to, in a warp that is together."""
        if self.operation != "BRA":
            return None
        return int(self.text.split()[-1], 16) // INSTRUCTION_BYTES


@dataclass
class Kernel:
    name: str
    registers: int
    spilled: int
    code: list[Instruction]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def short_name(symbol: str) -> str:
    name = output_of("c++filt", symbol).replace("(anonymous namespace)::", "")
    name = name.replace("(Kind)", "")
    return name.removeprefix("void ").partition("(")[0].replace("> >", ">>")


def read_kernels(library: str, architecture: str) -> list[Kernel]:
    dump = ("cuobjdump", "--gpu-architecture", f"sm_{architecture}", library)
    usage = output_of(*dump, "--dump-resource-usage")
    listings = output_of(*dump, "--dump-sass").split("Function : ")[1:]
    encoded = re.compile(r"\*/\s+(.*?)\s*;\s*/\* 0x\w+ \*/\s*/\* 0x(\w+) \*/")
    code = {
        listing.split()[0]: [Instruction(t, int(w, 16) >> 41) for t, w in encoded.findall(listing)]
        for listing in listings
    }
    found = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+)", usage)
    return [Kernel(short_name(s), int(used), int(stack), code[s]) for s, used, stack in found]


def count(code: list[Instruction], operation: str) -> int:
    return sum(instruction.operation.startswith(operation) for instruction in code)


def is_rare(code: list[Instruction]) -> bool:
    """Whether this is the path for a pivot that is not ordinary, which has the full division."""
    return count(code, "CALL") == count(code, RECIPROCAL) == 1


def one_turn(code: list[Instruction], loop: range, inner_turns: int) -> Iterator[int]:
    """The way through a loop with ordinary pivots, which skips nothing else."""
    at, turns = loop.start, 1
    while at in loop:
        yield at
        target = code[at].target
        if target is None or at == loop[-1]:
            at += 1
        elif target <= at:
            at, turns = (target, turns + 1) if turns < inner_turns else (at + 1, 1)
        else:
            at = at + 1 if code[at].is_conditional and not is_rare(code[at:target]) else target


def cycles(code: list[Instruction], path: list[int]) -> int:
    """For one warp alone, which issues in order."""
    now, ready = 0, [0] * 8
    for at, following in zip(path, [*path[1:], path[0]], strict=True):
        control = code[at].control
        now = max(
            [now] + [ready[board] for board in range(SCOREBOARDS) if control >> 11 + board & 1]
        )
        latency = LATENCIES.get(code[at].operation.partition(".")[0], OTHER_LATENCY)
        for board, wait in ((control >> 5 & 7, latency), (control >> 8 & 7, OPERAND_LATENCY)):
            ready[board] = max(ready[board], now + wait)
        now += max(control & 15, 1) + TAKEN_BRANCH * (following != at + 1)
    return now


def pivot_loops(code: list[Instruction]) -> list[range]:
    """The smallest loop around each pivot, which is a reciprocal and then its rare path."""
    branches = [(at, i.target) for at, i in enumerate(code) if i.target and i.is_conditional]
    loops = [range(target, at + 1) for at, target in branches if target <= at]
    after_reciprocal = [
        (at, to) for at, to in branches if count(code[max(at - 16, 0) : at], RECIPROCAL)
    ]
    pivots = [
        at for at, to in after_reciprocal if is_rare(code[at:to]) and count(code[at:to], "SHFL")
    ]
    around = ([loop for loop in loops if at in loop] for at in pivots)
    return list(dict.fromkeys(min(found, key=len) for found in around if found))


def describe_pivots(kernel: Kernel) -> Iterator[str]:
    for loop in pivot_loops(kernel.code):
        # A diagonal block has eight groups of pivots, and each takes every earlier one in turn.
        paths = [list(one_turn(kernel.code, loop, max(earlier, 1))) for earlier in range(8)]
        pivots = count([kernel.code[at] for at in paths[0]], RECIPROCAL)
        mean = sum(cycles(kernel.code, path) for path in paths) / (len(paths) * pivots)
        place = "a 32-wide diagonal block" if pivots > 1 else "a warp's front with 32 live columns"
        yield f"{kernel.name}: {mean:.0f} cycles for a pivot of {place}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="such as build/src/libsds.so")
    parser.add_argument("--architecture", default="90", help="a compute capability (default: 90)")
    options = parser.parse_args()
    try:
        kernels = read_kernels(options.library, options.architecture)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"could not read the machine code: {error}")
    if not kernels:
        sys.exit(f"{options.library} has no machine code for sm_{options.architecture}")

    print("| Kernel | Registers | Spilled, bytes | Code, KB |\n|---|--:|--:|--:|")
    for kernel in sorted(kernels, key=lambda kernel: -len(kernel.code)):
        size = len(kernel.code) * INSTRUCTION_BYTES / 1000
        print(f"| `{kernel.name}` | {kernel.registers} | {kernel.spilled} | {size:.1f} |")
    print()
    for kernel in kernels:
        if kernel.name.startswith("factorize<double"):
            print(*describe_pivots(kernel), sep="\n")
    new = [kernel.name for kernel in kernels if kernel.spilled > ALLOWED_SPILLS.get(kernel.name, 0)]
    if new:
        sys.exit(f"new spills in {', '.join(new)}")


if __name__ == "__main__":
    main()
