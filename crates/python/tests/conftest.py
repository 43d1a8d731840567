"""The tests hold the package to the command, which $WBSIM or the PATH must have."""

import json
import os
import subprocess

import pytest


class Command:
    def __call__(self, *arguments):
        program = os.environ.get("WBSIM", "wbsim")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)

    def json(self, *arguments):
        ended = self(*arguments, "--format", "json")
        assert ended.returncode == 0, ended.stderr
        return json.loads(ended.stdout)

    def error(self, *arguments):
        ended = self(*arguments)
        assert ended.returncode == 2, ended.stderr
        return ended.stderr.removeprefix("error: ").strip()


@pytest.fixture
def command():
    return Command()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def two_tenants():
    """One core of 100 cycles a packet. A request of 20 packets arrives just before one of a single packet."""
    config = {
        "clock_mhz": 1000,
        "cores": [{"engine": "fixed", "cycles": 100, "blocks": 1}],
    }
    requests = {"time_ns": [0, 1], "bytes": [320, 16], "tenant": ["bulk", "small"]}
    return {"config": config, "requests": requests}
