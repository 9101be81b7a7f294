"""Take the README's picture of the playground. It needs the dev extra and `chromium`.

python tools/playground_figure.py
"""

import io
import tempfile
from pathlib import Path

from build_site import build
from PIL import Image
from site_builder import ROOT, browser

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        build(Path(work, "site"))
        with browser.visit(Path(work, "site")) as (chromium, address):
            page = chromium.new_page(
                viewport={"width": 1280, "height": 790}, device_scale_factor=1.5
            )
            page.goto(f"{address}playground.html")
            browser.settle(page)
            picture = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    # A palette makes the file a third of the size.
    picture = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(ROOT / "docs" / "figures" / "playground.png", optimize=True)
