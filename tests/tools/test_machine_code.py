"""bench/gpu/machine_code.py, with a listing whose cycles can be added by hand."""

import subprocess
import sys

import pytest

SYMBOL = "_Z9factorizeIdLi64EEv15FactorArguments"
NO_BOARD = 7

# The text, the stall count, the scoreboard that it sets, and the mask of those that it awaits.
LISTING = [
    ("S2R R0, SR_TID.X", 1, NO_BOARD, 0),
    ("MUFU.RCP64H R3, R5", 2, 0, 0),
    ("DFMA R6, -R4, R2, 1", 8, NO_BOARD, 1),
    ("@P0 BRA 0x70", 5, NO_BOARD, 0),
    ("SHFL.IDX PT, R4, R4, R1, 0x1f", 9, 1, 0),
    ("MUFU.RCP64H R3, R5", 9, 0, 2),
    ("CALL.REL.NOINC 0x90", 9, NO_BOARD, 1),
    ("@P1 BRA 0x10", 6, NO_BOARD, 0),
    ("EXIT", 5, NO_BOARD, 0),
]


@pytest.fixture
def machine_code(root, stand_in):
    def run(stack):
        text = f"Function {SYMBOL}:\n  REG:99 STACK:{stack} SHARED:0\n"
        listing = f"Function : {SYMBOL}\n"
        for at, (instruction, stall, sets, awaits) in enumerate(LISTING):
            word = (stall | sets << 5 | NO_BOARD << 8 | awaits << 11) << 41
            listing += f"/*{16 * at:04x}*/ {instruction} ; /* 0x0 */\n /* 0x{word:016x} */\n"
        source = f"import sys\nprint({listing!r} if '--dump-sass' in sys.argv else {text!r})"
        stand_in("bin/cuobjdump", source, sys.executable)
        command = [sys.executable, root / "bench" / "gpu" / "machine_code.py", "libsds.so"]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def test_a_pivot_takes_its_stalls_and_latencies_but_not_its_rare_path(machine_code):
    reply = machine_code(0)
    assert reply.returncode == 0
    assert "| `factorize<double, 64>` | 99 | 0 | 0.1 |" in reply.stdout
    assert f": {40 + 8 + (5 + 10) + (6 + 10)} cycles" in reply.stdout


def test_a_new_spill_fails(machine_code):
    reply = machine_code(8)
    assert reply.returncode == 1
    assert "new spills in factorize<double, 64>" in reply.stderr
