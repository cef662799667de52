import json
import os
import subprocess
import sys
import zipfile

from tests import shop
from tests.support import CHECKOUT


def test_the_wheel_works_outside_the_checkout(repo, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    assert json.loads((tmp_path / "site/weline_py/schemas/edit-plan.v1.json").read_text())["required"] == ["operations"]
    repo.commit({**shop.FILES, "main.go": "package main\n\nfunc Receipt() {}\n"})
    script = "import weline_py as w; print(w.__file__, w.open_project().get_bundle('send the receipt').text)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    answer = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, env=environment, text=True)
    assert answer.startswith(str(tmp_path / "site"))
    assert "send_receipt digest=" in answer
    assert "Receipt digest=" in answer
