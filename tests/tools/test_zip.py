"""Zip archives, whose members' names are in any alphabet."""

import json
import os
import subprocess
import zipfile

import pytest

MATRIX = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 -3\n"


def assert_solves(archive):
    command = [os.environ["SDS_PROGRAM"], "solve", archive, "--backend", "cpu", "--json"]
    reply = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"})
    assert reply.returncode == 0, reply.stderr
    assert json.loads(reply.stdout)["inertia"] == {"positive": 1, "negative": 1, "zero": 0}


@pytest.mark.parametrize("name", ["a.mtx", "größe.mtx", "行列/К.mtx"])
@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_name_in_utf8(tmp_path, name, compression):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", compression) as archive:
        archive.writestr(name, MATRIX)
    assert_solves(tmp_path / "a.zip")


def test_a_name_in_a_code_page_as_windows_writes_it(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("grosse.mtx", MATRIX)
    path.write_bytes(path.read_bytes().replace(b"grosse", "größer".encode("cp437")))
    assert_solves(path)
