import subprocess
import sys
import zipfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]


def test_the_wheel_has_one_top_level_name_and_carries_a_demo_that_runs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"coir"}
    assert (site / "coir" / "py.typed").is_file()
    files = sorted(site.rglob("*"))

    play = ["-B", "-m", "coir", "demo", "--headless", "--frames=5", "--screenshot=../s.png"]
    subprocess.run([sys.executable, *play], cwd=site, check=True)

    assert len(Image.open(tmp_path / "s.png").getcolors(1 << 20)) > 500
    assert sorted(site.rglob("*")) == files
