"""Draw the README's figure, docs/figures/bounds.png: python tools/readme_figure.py"""

from pathlib import Path

import matplotlib.pyplot as plt

from tsvr_ref import NovelTSVR
from tsvr_ref.experiments import noisy_sinc
from tsvr_ref.kernels import Gaussian
from tsvr_ref.plots import plot_bounds

X, y = noisy_sinc()
model = NovelTSVR(c1=1.0, c2=1.0, epsilon1=0.1, epsilon2=0.1, kernel=Gaussian(width=2.0)).fit(X, y)

figure, ax = plt.subplots(figsize=(8, 4.2), layout="constrained")
plot_bounds(model, X, y, ax)
ax.set_title("Two bounds on a noisy sinc, and their mean; triangles are support vectors")
ax.spines[["top", "right"]].set_visible(False)
figure.savefig(Path(__file__).resolve().parent.parent / "docs" / "figures" / "bounds.png", dpi=150)
