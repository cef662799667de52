"""Install the checkout into its virtual environment, once, however many scripts start at the same time."""

import fcntl
import subprocess
import sys
from pathlib import Path


def install(venv: Path, stamp: Path, wanted: str, root: Path, extra: str) -> None:
    venv.mkdir(parents=True, exist_ok=True)
    with open(venv / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        python = venv / "bin" / "python"
        if python.exists() and stamp.exists() and stamp.read_text() == wanted:
            return
        print(f"Setting up {venv}. This happens once.")
        if not python.exists() or not (venv / "bin" / "pip").exists():
            subprocess.run([sys.executable, "-I", "-m", "venv", venv], check=True)
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "constraints.txt"]
        subprocess.run([*pip, "-e", f".[{extra}]" if extra else "."], check=True, cwd=root)
        for installed in (stamp, venv / ".installed"):
            installed.write_text(wanted)


if __name__ == "__main__":
    venv, stamp, wanted, root, extra = sys.argv[1:]
    try:
        install(Path(venv).absolute(), Path(stamp).absolute(), wanted, Path(root), extra)
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed, for the reason above. Mend that, and run the command again.")
