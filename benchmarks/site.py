"""Time the web edition's frames. It needs the dev extra and `chromium`.

    python benchmarks/site.py

A frame runs from the moving of a point until the new fit, its certificate and the figure are
laid out. The last column is the processor time of the page and its worker, which counts the
painting too, and depends less on what else the machine is doing.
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


def cpu_seconds(chromium):
    """The processor time that the browser's pages have used so far."""
    processes = chromium.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes if process["type"] == "renderer")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        build(Path(work, "site"))
        with browser.visit(Path(work, "site")) as (chromium, address):
            page, start = chromium.new_page(), time.perf_counter()
            page.goto(f"{address}playground.html")
            browser.settle(page)
            print(f"\nPython was ready after {time.perf_counter() - start:.1f} s.\n")
            print("| frame | median, ms | 95th percentile, ms | CPU, ms |\n|---|--:|--:|--:|")
            for name, path in CASES.items():
                page.goto(address + path)
                page.wait_for_timeout(100)
                browser.settle(page)
                before, times = cpu_seconds(chromium), page.evaluate(FRAMES)
                cpu = 1000 * (cpu_seconds(chromium) - before) / len(times)
                median, high = np.percentile(times, [50, 95])
                print(f"| {name} | {median:.0f} | {high:.0f} | {cpu:.0f} |", flush=True)
