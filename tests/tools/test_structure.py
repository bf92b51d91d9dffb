"""scripts/check-structure, on a small made-up project."""

import json
import subprocess

import pytest

SOUND = {
    "src/meson.build": "layers = ['low', 'high']\n",
    "src/low/a.h": "int a(void);\n",
    "src/low/a.c": '#include "low/a.h"\nint a(void) { return 0; }\n',
    "src/high/b.h": '#include "low/a.h"\n',
    "src/high/b.c": '#include "high/b.h"\nint b(void) { return a(); }\n',
}


def check(root, project, changes):
    units = []
    for name, text in (SOUND | changes).items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    for source in project.glob("src/*/*.c"):
        units.append({"file": str(source), "output": source.stem + ".o"})
        subprocess.run(["cc", "-c", "-Isrc", source], cwd=project, check=True)
    (project / "compile_commands.json").write_text(json.dumps(units))
    command = [root / "scripts/check-structure", project, project]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_sound_project_passes(root, tmp_path):
    assert check(root, tmp_path, {}).returncode == 0


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"src/low/c.h": '#include "high/b.h"\n'}, "src/low/c.h includes src/high/b.h"),
        ({"examples/e.c": '#include "low/a.h"\n'}, "examples/e.c includes src/low/a.h"),
        ({"cli/x.h": '#include "y.h"\n', "cli/y.c": '#include "x.h"\n', "cli/y.h": ""}, "a loop"),
        ({"src/low/a.c": "int b(void);\nint a(void) { return b(); }\n"}, "a loop"),
        ({"src/meson.build": ""}, "Error"),
    ],
)
def test_a_fault_is_named(root, tmp_path, changes, words):
    done = check(root, tmp_path, changes)
    assert done.returncode != 0 and words in done.stderr
