"""Take the manual's pictures of the widgets, in JupyterLab with headless Chromium."""

import argparse
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, expect

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

import lab  # noqa: E402


def shoot(widget: Locator, path: Path) -> None:
    widget.page.mouse.move(0, 0)
    widget.page.wait_for_timeout(1500)  # for transitions to end
    picture = Image.open(io.BytesIO(widget.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(path.name, f"{path.stat().st_size // 1000} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "docs" / "images")
    folder = parser.parse_args().folder
    if reason := lab.missing():
        sys.exit(reason)
    with tempfile.TemporaryDirectory() as home, lab.running(Path(home)) as jupyter:
        widget = jupyter.open("import clustex\nclustex.label('columbia', labeller='Your name')")
        widget.locator(".clustex-fields [data-action='name']").first.fill("course_code")
        widget.page.keyboard.press("Enter")
        expect(widget.locator(".clustex-records")).to_contain_text("course_code")
        widget.locator(".clustex-records tr[data-key='2'] td").nth(1).click()
        widget.get_by_role("button", name="Reviewed to here").click()
        expect(widget).to_contain_text("3 of")
        widget.locator(".clustex-page").get_by_text("K. Nakamura").first.click()
        expect(widget.get_by_label("Text", exact=True)).to_have_value("K. Nakamura")
        widget.get_by_label("Text", exact=True).fill("Nakamura")
        widget.locator(".clustex-fields [data-action='assign'][data-key^='instructor']").click()
        expect(widget.locator(".clustex-offer")).to_contain_text("other records")
        shoot(widget, folder / "label.png")

        widget = jupyter.run("import clustex\nclustex.explore('nyu', method='thesis')")
        widget.locator(".clustex-scores tr[data-action]").first.click()
        expect(widget.locator(".clustex-token-facts")).to_contain_text("cluster")
        shoot(widget, folder / "explore.png")
        jupyter.theme("Dark")
        widget.get_by_role("button", name="Pattern").click()
        expect(widget).to_contain_text("A window is valid")
        shoot(widget, folder / "explore-dark.png")


if __name__ == "__main__":
    main()
