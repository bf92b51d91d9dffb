"""What the build makes of a CUDA toolkit."""

import re
import shutil
import subprocess

import pytest


@pytest.fixture
def configure(root, tmp_path, stand_in):
    """Configures packaging/cuda alone, with a toolkit that is laid out as conda's."""

    def run(release, *options, headers=None, architectures=(75, 80, 90)):
        target = tmp_path / "targets" / "a machine"
        (target / "lib").mkdir(parents=True)
        (target / "include").mkdir()
        major, minor = map(int, (headers or release).split("."))
        version = f"#define CUDART_VERSION {1000 * major + 10 * minor}\n"
        (target / "include" / "cuda_runtime_api.h").write_text(version)
        library = ["cc", "-shared", "-xc", "/dev/null", "-o", target / "lib" / "libcudart.so"]
        subprocess.run(library, check=True)
        stand_in(
            "bin/nvcc",
            f"""
            case $1 in
            --version) echo "Copyright 2005-2023"; echo "Cuda tools, release {release}, V1.2.3" ;;
            --list-gpu-arch) printf 'compute_%s\\n' {" ".join(map(str, architectures))} ;;
            --dryrun)
                echo '#$ INCLUDES="-I{target}/include"  ' >&2
                echo '#$ LIBRARIES=  "-L{target}/lib/stubs" "-L{target}/lib"' >&2 ;;
            esac""",
        )
        shutil.copytree(root / "packaging" / "cuda", tmp_path / "cuda")
        shutil.copy(root / "meson_options.txt", tmp_path)
        (tmp_path / "meson.build").write_text(
            "project('p', 'c')\ncc = meson.get_compiler('c')\nsubdir('cuda')\n"
            "message('with_cuda', with_cuda, get_variable('cuda_library_folders', []))\n"
        )
        command = ["meson", "setup", "build", *options]
        reply = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return reply.returncode, reply.stdout

    return run


def capabilities(log):
    return re.findall(r"\d+", log.split("Compute capabilities")[1].split("\n\n")[0])


def test_the_oldest_toolkit_gives_its_own_folders(configure, tmp_path):
    status, log = configure("12.0")
    assert status == 0 and f"with_cuda true ['{tmp_path}/targets/a machine/lib']" in log, log
    assert capabilities(log) == ["75", "80", "90"]


def test_blackwell_gets_machine_code(configure):
    _, log = configure("12.8", architectures=(70, 75, 80, 86, 90, 100, 101, 120))
    assert capabilities(log) == ["75", "80", "90", "100", "120"]


def test_the_option_replaces_the_default_architectures(configure):
    assert capabilities(configure("13.0", "-Dgpu_architectures=89")[1]) == ["89"]


def test_an_older_toolkit_is_left_out_with_a_warning(configure):
    status, log = configure("11.8")
    assert status == 0 and "with_cuda false" in log and "needs 12.0 or later" in log


def test_an_older_toolkit_is_an_error_where_cuda_is_required(configure):
    status, log = configure("11.8", "-Dcuda=enabled")
    assert status != 0 and "is from CUDA 11.8" in log


def test_another_toolkits_headers_are_an_error(configure):
    status, log = configure("12.4", headers="13.0")
    assert status != 0 and "finds the headers of CUDA 13.0" in log
