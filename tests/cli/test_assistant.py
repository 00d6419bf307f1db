import json
import os
import subprocess
import sys

import pytest

from notetui import __main__ as program
from notetui import locations


@pytest.mark.parametrize("is_configured", [False, True])
def test_the_printed_settings_lead_a_bare_process_to_the_same_places(
    write, tmp_path, monkeypatch, capfd, is_configured
):
    monkeypatch.chdir(write(tmp_path / "notes", {"a.md": "apples"}))
    if is_configured:
        write(locations.config_file().parent, {"config.toml": f"[folders]\nmine = '{tmp_path}/notes'"})
    assert program.run(["index", "--text-only"]) == 0
    capfd.readouterr()
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    assert program.run(["mcp"]) == 0
    server = json.loads(capfd.readouterr().out)["mcpServers"]["notetui"]
    assert server["env"]["HF_HUB_CACHE"] == str(locations.hub_cache())
    command = [server["command"], *("status" if each == "mcp" else each for each in server["args"]), "--json"]
    bare = {name: os.environ[name] for name in ("HOME", "PATH", "PYTHONPATH") if name in os.environ}
    done = subprocess.run(command, env=bare | server["env"], cwd="/", capture_output=True, check=True)
    assert json.loads(done.stdout)["notes"] == 1


def test_the_printed_settings_carry_the_way_to_the_hub_but_no_secret(write, tmp_path, monkeypatch, capfd):
    config = "[model]\nurl = 'http://localhost:1/v1'\nname = 'm'\nkey_variable = 'MY_KEY'"
    write(locations.config_file().parent, {"config.toml": config})
    given = {"HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "https://hub.example", "HF_HOME": "$HOME/hub"}
    for name, value in {**given, "MY_KEY": "s3cret", "HTTPS_PROXY": "http://me:s3cret@proxy.example"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    assert program.run(["mcp", str(write(tmp_path / "notes", {}))]) == 0
    out, err = capfd.readouterr()
    expected = {**given, "HF_HOME": f"{os.environ['HOME']}/hub"}
    assert json.loads(out)["mcpServers"]["notetui"]["env"].items() >= expected.items()
    assert ("s3cret" in out + err, "HTTPS_PROXY" in err, "MY_KEY" in err) == (False, True, True)
