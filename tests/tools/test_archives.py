"""The program reads a matrix from a tar or zip archive."""

import io
import os
import subprocess
import tarfile
import zipfile

import pytest

ARRAY = "%%MatrixMarket matrix array real general\n"
MATRIX = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 -3\n"
RHS = ARRAY + "2 1\n6\n-5\n"  # for x = 1, 2
NAMES = ["a.mtx", "größe.mtx", "行列/К.mtx"]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.mtx").write_text(RHS)


def write_tar(members, mode="w:gz"):
    with tarfile.open("archive", mode) as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


def solve(rhs="b.mtx"):
    command = [os.environ["SDS_PROGRAM"], "solve", "archive", "--rhs", rhs, "--out", "x.mtx"]
    environment = os.environ | {"LC_ALL": "C"}
    return subprocess.run([*command, "--backend=cpu"], capture_output=True, env=environment)


def assert_solved(rhs="b.mtx"):
    reply = solve(rhs)
    assert reply.returncode == 0, reply.stderr
    with open("x.mtx") as x:
        assert list(map(float, x.read().split()[-2:])) == pytest.approx([1, 2], rel=1e-14)


def assert_refused(words):
    reply = solve()
    assert reply.returncode == 2 and words in reply.stderr.decode(), reply.stderr


def test_a_download_of_the_collection():
    extras = {"m/m_coord.mtx": ARRAY + "1 1\n1\n", "m/._m.mtx": "junk", "m/m_b.mtx": RHS}
    write_tar(extras | {"m/m.mtx": MATRIX, "m/README.txt": "words"})
    assert_solved(rhs="archive")


def test_exactly_one_matrix_is_needed():
    write_tar({"a.mtx": MATRIX, "c.mtx": MATRIX}, "w")
    assert_refused("several candidates")
    write_tar({"notes.txt": "words"}, "w")
    assert_refused("holds no matrix")


def test_a_wrong_checksum_after_the_matrix_is_refused(tmp_path):
    write_tar({"a.mtx": MATRIX})
    content = bytearray((tmp_path / "archive").read_bytes())
    content[-8] ^= 1
    (tmp_path / "archive").write_bytes(content)
    assert_refused("is damaged")


@pytest.mark.parametrize("name", NAMES)
def test_any_name_in_a_tar(name):
    write_tar({name: MATRIX})
    assert_solved()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_any_name_in_a_zip(name, compression):
    with zipfile.ZipFile("archive", "w", compression) as archive:
        archive.writestr(name, MATRIX)
    assert_solved()


def test_a_name_in_a_code_page_as_windows_writes_it(tmp_path):
    path = tmp_path / "archive"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("grosse.mtx", MATRIX)
    path.write_bytes(path.read_bytes().replace(b"grosse", "größer".encode("cp437")))
    assert_solved()
