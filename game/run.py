"""Set Qarcade up inside this clone, and then run it or its tests. It needs Python alone, and no root.

    python3 game/run.py [ARGUMENTS]         the same as `qarcade [ARGUMENTS]`
    python3 game/run.py test [ARGUMENTS]    the same as `pytest [ARGUMENTS]`

It installs uv into .uv/, and uv keeps .venv/ in step with requirements.txt. This file runs on Python 3.8,
since uv fetches a newer one where the system's is too old.
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".uv"
PROGRAMS = TOOLS / ("Scripts" if os.name == "nt" else "bin")
UV = PROGRAMS / ("uv.exe" if os.name == "nt" else "uv")


def install_uv() -> None:
    """Into an environment of its own, since Debian's and Homebrew's Pythons refuse packages."""
    print("Setting up, which takes a minute the first time.", file=sys.stderr, flush=True)
    has_pip = find_spec("ensurepip") is not None
    venv.create(TOOLS, clear=True, with_pip=has_pip, symlinks=os.name != "nt")
    with tempfile.TemporaryDirectory() as scratch:
        pip = ["-m", "pip"] if has_pip else [str(debian_pip(Path(scratch)) / "pip")]
        options = ["--quiet", "--disable-pip-version-check", "--only-binary", ":all:"]
        subprocess.run([str(PROGRAMS / "python"), *pip, "install", *options, "uv"], check=True)


def debian_pip(scratch: Path) -> Path:
    """Debian and Ubuntu leave pip out of Python. Any user may fetch their package of it, and unpack it."""
    (scratch / "partial").mkdir()
    apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={scratch}", "-o", f"Dir::Cache={scratch}"]
    apt += ["-o", "APT::Sandbox::User=root"]  # root's apt would turn into a user who cannot write here
    subprocess.run([*apt, "update"], check=True, stdout=sys.stderr)
    subprocess.run([*apt, "download", "python3-pip-whl"], check=True, stdout=sys.stderr, cwd=scratch)
    subprocess.run(["dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "pip"], check=True)
    return next(scratch.rglob("pip-*.whl"))


def python_for(system: str, machine: str, version: "tuple[int, int]") -> str:
    """This Python, unless some library has no wheel for it."""
    if system == "win-arm64":
        return "cpython-3.13-windows-x86_64-none"  # Windows emulates it
    newest = (3, 15)
    if system.startswith("macosx"):
        newest = (3, 13) if machine == "x86_64" else (3, 14)
    return sys.executable if (3, 11) <= version <= newest else "3.13"


def main(words: "list[str]") -> int:
    testing = words[:1] == ["test"]
    try:
        if not UV.exists():
            install_uv()
    except (OSError, subprocess.CalledProcessError) as error:
        shutil.rmtree(TOOLS, ignore_errors=True)
        print(f"qarcade: could not install uv ({error}). See docs/install.md.", file=sys.stderr)
        return 1
    command = [str(UV), "run", "--project", str(ROOT)]
    if not (ROOT / ".venv").exists():
        command += [
            "--python",
            python_for(sysconfig.get_platform(), platform.machine(), sys.version_info[:2]),
        ]
    if testing:
        os.chdir(ROOT)
        command += ["python", "-m", "pytest", *words[1:]]
    else:
        command += ["--no-dev", "python", str(ROOT / "main.py"), *words]
    if os.name == "posix":
        os.execv(UV, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the game too, which saves before it ends
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
