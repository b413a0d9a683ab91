#!/usr/bin/env python3
"""Run fairchair from this checkout with nothing but Python: `python3 run.py demo`.

The first run installs requirements.txt into .venv. `test` runs the tests, `install` only installs,
and anything else goes to the `fairchair` command.
"""

import compileall
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install() -> None:
    requirements, installed = ROOT / "requirements.txt", VENV / "installed.txt"
    wanted = requirements.read_bytes()
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--no-compile", "-r", str(requirements)], stdout=sys.stderr):  # noqa: S603 (our own command)
        sys.exit("The installation failed; pip's message is above.")
    compileall.compile_dir(VENV, quiet=2, workers=0)  # on every core, where pip would use one
    installed.write_bytes(wanted)


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("fairchair needs Python 3.11 or newer.")
    install()
    if arguments == ["install"]:
        return
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        in_parallel = ["--numprocesses=3", "--dist=loadfile", "--no-loadscope-reorder"]
        command = [str(PYTHON), "-m", "pytest", *in_parallel, *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "fairchair", *arguments]
    os.environ["PYTHONPATH"] = str(ROOT)
    if os.name == "nt":  # which cannot replace a process
        sys.exit(subprocess.call(command))  # noqa: S603 (the user's own arguments)
    os.execv(PYTHON, command)  # noqa: S606 (the user's own arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
