"""Tests of `scripts/run`, with a stub Python that prints its arguments."""

import shutil
import subprocess
import sys

import pytest

from tools.load.process import REPOSITORY_ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It is a POSIX shell script")


@pytest.mark.parametrize("command", [["backup"], ["restore"], ["restore", "--without-notes"]], ids=" ".join)
def test_a_backup_path_is_relative_to_the_callers_directory(tmp_path, command):
    root, caller_directory = tmp_path.resolve() / "clone", tmp_path.resolve() / "my files"
    shutil.copytree(REPOSITORY_ROOT / "scripts", root / "scripts")
    (python := root / ".venv" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\nprintf "%s\\n" "$PWD" "$@"\n')
    python.chmod(0o755)
    for name in ".env", "pyproject.toml":
        (root / name).touch()
    caller_directory.mkdir()
    output = subprocess.check_output([root / "scripts" / "run", *command, "copy.db"], cwd=caller_directory, text=True)
    working_directory, *arguments = output.splitlines()
    assert (working_directory, arguments[arguments.index("bot") + 1 :]) == (
        str(root),
        [*command, str(caller_directory / "copy.db")],
    )


@pytest.fixture
def clone(tmp_path):
    """A checkout whose `.venv` and whose only `python3` are too old."""
    shutil.copytree(REPOSITORY_ROOT / "scripts", tmp_path / "scripts")
    shutil.copy(REPOSITORY_ROOT / ".python-version", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for path in "bin/python3", ".venv/bin/python":
        write_script(tmp_path / path, "exit 1")
    for name in "cat", "cksum", "cp", "dirname", "mkdir", "rm":
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    write_script(tmp_path / "new-python", 'echo "new python $*"')
    return tmp_path


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def run_script(clone):
    environment = {"PATH": str(clone / "bin"), "HOME": str(clone)}
    return subprocess.run([clone / "scripts" / "run"], cwd=clone, env=environment, capture_output=True, text=True)


CREATE_VENV = 'rm -rf "$HOME/.venv"; mkdir -p "$HOME/.venv/bin"; cp "$HOME/new-python" "$HOME/.venv/bin/python"'


@pytest.mark.parametrize("name", ["python3.14", "python3.15"])
def test_an_old_environment_is_rebuilt_with_a_newer_python_on_the_path(clone, name):
    write_script(clone / "bin" / name, f'case "$*" in *executable*) echo "$0" ;; "-m venv"*) {CREATE_VENV} ;; esac')
    assert run_script(clone).stdout == "new python -P -m bot\n"


@pytest.mark.parametrize("directory", ["bin", ".local/bin"])
def test_uv_supplies_python_when_no_installed_one_is_new_enough(clone, directory):
    write_script(clone / directory / "uv", CREATE_VENV)
    assert run_script(clone).stdout == "new python -P -m bot\n"


@pytest.mark.parametrize("had_voice", [False, True])
def test_a_rebuilt_environment_has_voice_if_the_old_one_did(clone, had_voice):
    write_script(clone / "bin" / "uv", CREATE_VENV)
    if had_voice:
        (clone / ".venv/lib/python3.11/site-packages/davey").mkdir(parents=True)
    assert ("--editable .[voice]" in run_script(clone).stderr) == had_voice


def test_without_a_new_python_or_uv_the_install_command_is_named_and_nothing_is_deleted(clone):
    result = run_script(clone)
    assert result.returncode == 1
    assert "Python 3.14 or later" in result.stderr and "uv/install.sh" in result.stderr
    assert (clone / ".venv/bin/python").exists()
