"""scripts/gpu-check passes only what it has checked, and leaves one archive."""

import subprocess
import tarfile

import pytest


@pytest.fixture
def check(root, tmp_path, stand_in, monkeypatch):
    monkeypatch.setenv("SDS_BUILD", str(tmp_path / "build"))
    (tmp_path / "build" / "meson-logs").mkdir(parents=True)
    for tool in "nvcc", "meson", "ninja":
        stand_in(f"bin/{tool}", "true")

    def run(*steps):
        command = [root / "scripts" / "gpu-check", "--tiny", "--out", tmp_path / "out", *steps]
        reply = subprocess.run(command, capture_output=True, text=True)
        return reply.returncode, reply.stdout

    return run


@pytest.mark.parametrize(
    ("tested", "ok", "skipped", "words"),
    [
        (3, 2, 0, "| tests | passed |"),
        (0, 2, 0, "a test program has no tests"),
        (3, 1, 1, "a test program found no device"),
        (3, 0, 0, "no test ran"),
    ],
)
def test_every_program_must_test_something(check, stand_in, tested, ok, skipped, words):
    counts = [f"[====] Synthesis: Tested: {n} | Passing: {n}" for n in (20, tested)]
    log = "\\n".join([*counts, f"Ok:   {ok}", f"Skipped:   {skipped}"])
    stand_in("bin/meson", f"printf '{log}\\n' >$SDS_BUILD/meson-logs/testlog.txt")
    status, report = check("tests")
    assert words in report
    assert status == (0 if "passed" in words else 1)


def test_the_examples_alone_are_no_pass(check, stand_in):
    stand_in("bin/meson", "echo 'Ok: 2' >$SDS_BUILD/meson-logs/testlog.txt")
    status, report = check("tests")
    assert status == 1 and "is Criterion installed?" in report


@pytest.mark.parametrize(
    ("message", "exit_status", "verdict"),
    [
        ("ERROR SUMMARY: 0 errors", 0, "passed"),
        ("Invalid __global__ read of size 8 bytes", 1, "FAILED"),
        ("Error: Device not supported. Please refer to the documentation", 1, "skipped: compute-"),
    ],
)
def test_the_sanitizers_verdict(check, stand_in, message, exit_status, verdict):
    stand_in("bin/compute-sanitizer", f"echo '========= {message}'; exit {exit_status}")
    status, report = check("memcheck")
    assert f"| memcheck | {verdict}" in report
    assert status == (1 if verdict == "FAILED" else 0)


@pytest.mark.parametrize(("cards", "wanted"), [("8.9", "89"), ("12.0 6.1 8.0", "80,90")])
def test_the_build_suits_the_cards_and_the_toolkit(check, stand_in, tmp_path, cards, wanted):
    stand_in("bin/nvidia-smi", f"printf '%s\\n' {cards}")
    stand_in("bin/nvcc", "printf 'compute_%s\\n' 61 75 80 89 90")
    stand_in("bin/meson", f'echo "$@" >{tmp_path}/arguments')
    assert check("build")[0] == 0
    assert f"-Dgpu_architectures={wanted}" in (tmp_path / "arguments").read_text().split()


def test_a_failure_is_printed_and_archived(check, stand_in, tmp_path):
    stand_in("bin/ninja", "echo the compiler crashed; exit 1")
    status, report = check("build", "cudss")
    assert status == 1 and "the compiler crashed" in report and "| cudss | skipped" in report
    out = tmp_path / "out"
    assert sorted(path.name for path in out.iterdir()) == ["gpu-report.tar.gz", "report.md"]
    with tarfile.open(out / "gpu-report.tar.gz") as archive:
        assert archive.extractfile("gpu-report/report.md").read().decode() == report
        assert b"the compiler crashed" in archive.extractfile("gpu-report/build.log").read()
