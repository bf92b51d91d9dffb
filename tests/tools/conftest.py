"""Fixtures that run the scripts and the build files against stand-ins for other tools."""

import os
import textwrap
from pathlib import Path

import pytest


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Writes a program under the test's folder, whose bin/ comes first on PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")

    def write(name, source, interpreter="sh"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/usr/bin/env {interpreter}\n{textwrap.dedent(source)}\n")
        path.chmod(0o755)

    return write
