#!/usr/bin/env python3
"""Usage: run_commands.py [LAUNCHER...] PROGRAM. Runs that program's command lines in the manual.

Those are the lines that start with "$ " and its name, and in a block of shell also with its name.
The launcher replaces any `mpirun` and its options before the name. Each page gets a folder, with a
small file for each input that it names.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from manual import Block, blocks

BANNER = "%%MatrixMarket matrix "
MATRIX = BANNER + "coordinate real symmetric\n3 3 5\n1 1 4\n2 1 1\n2 2 3\n3 2 1\n3 3 2\n"
ONES = BANNER + "array real general\n3 1\n1\n1\n1\n"
INPUT_AFTER = {"--rhs": ONES, "--signs": ONES}

# Any machine can run the command, and soon.
INSTEAD_AFTER = {"--backend": "cpu", "--budget": "1"}


def commands(block: Block, name: str) -> list[str]:
    prompt = r"(?:\$ )?" if block.language == "sh" else r"\$ "
    pattern = rf"^{prompt}(?:mpirun .* )?{name} (.*)"
    return re.findall(pattern, block.text.replace("\\\n", ""), re.MULTILINE)


def prepare(command: str, folder: Path) -> list[str]:
    """Writes the command's inputs, and returns its arguments."""
    words = shlex.split(command, comments=True)
    pairs = list(zip(["sds", *words], words, strict=False))
    for previous, word in pairs:
        if previous != "--out" and (word.endswith(".mtx") or word == "MATRIX"):
            (folder / word).parent.mkdir(parents=True, exist_ok=True)
            (folder / word).write_text(INPUT_AFTER.get(previous, MATRIX))
    return [INSTEAD_AFTER.get(previous, word) for previous, word in pairs]


def main() -> int:
    launcher, program = sys.argv[1:-1], Path(sys.argv[-1]).resolve()
    statuses = []
    with tempfile.TemporaryDirectory() as scratch:
        for block in blocks():
            folder = Path(scratch, block.page.stem)
            folder.mkdir(exist_ok=True)
            for command in commands(block, program.name):
                print(f"{block.page.name}:{block.line}: {program.name} {command}", flush=True)
                arguments = [*launcher, str(program), *prepare(command, folder)]
                statuses.append(subprocess.run(arguments, cwd=folder, check=False).returncode)
    print(f"{statuses.count(0)} of {len(statuses)} commands succeeded")
    return 0 if statuses and not any(statuses) else 1


if __name__ == "__main__":
    sys.exit(main())
