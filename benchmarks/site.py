"""Time the web edition's frames. It needs the dev extra and `chromium`.

    python benchmarks/site.py

A frame runs from the moving of a point until the new fit, its certificate and the figure are
laid out. It leaves out only the browser's painting.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

from build_site import build
from site_builder import browser

CASES = {
    "novel TSVR, the sinc (51 points)": "playground.html#model=novel",
    "TSVR, the sinc": "playground.html#model=tsvr",
    "SVR, the sinc": "playground.html#model=svr",
    "novel TSVR, the sinc, with (24) as printed": "playground.html#printed=true",
    "novel TSVR, the sinc, stepping through SOR": "playground.html#solver=sor&step=2",
    "equation by equation (4 points, two fits)": "index.html",
}

# Moves the chosen point up and down with the arrow keys, and waits for each answer.
FRAMES = """async () => {
  const main = document.querySelector("main"), times = [];
  for (let i = 0; i < 100; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now(), key = i % 40 < 20 ? "ArrowDown" : "ArrowUp";
    const point = document.querySelector(".point.selected");
    point.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise((done) => {
      const watcher = new MutationObserver(() => done(watcher.disconnect()));
      watcher.observe(main, { attributeFilter: ["aria-busy"] });
    });
    main.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        build(Path(work, "site"))
        with browser.visit(Path(work, "site")) as (chromium, address):
            page, start = chromium.new_page(), time.perf_counter()
            page.goto(f"{address}playground.html")
            browser.settle(page)
            print(f"\nPython was ready after {time.perf_counter() - start:.1f} s.\n")
            print("| frame | median, ms | 95th percentile, ms |\n|---|--:|--:|")
            for name, path in CASES.items():
                page.goto(address + path)
                page.wait_for_timeout(100)
                browser.settle(page)
                median, high = np.percentile(page.evaluate(FRAMES), [50, 95])
                print(f"| {name} | {median:.0f} | {high:.0f} |", flush=True)
