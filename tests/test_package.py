import os
import subprocess
import sys
import zipfile
from pathlib import Path

import fixmine

ROOT = Path(__file__).parent.parent


def test_every_public_name_can_be_imported():
    assert [getattr(fixmine, name).__name__ for name in fixmine.__all__] == fixmine.__all__


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = "import fixmine; print(fixmine.__file__, fixmine.demo().export.kept)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert done.stdout.decode() == f"{tmp_path}/site/fixmine/__init__.py 3\n"
