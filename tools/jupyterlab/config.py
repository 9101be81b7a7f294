"""How JupyterLab starts for this course: jupyter lab --config=tools/jupyterlab/config.py"""

import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
c = get_config()  # noqa: F821 (Jupyter supplies this function)

# JupyterLab opens nothing outside its root, and the notebooks link to the whole repository.
c.ServerApp.root_dir = str(HERE.parents[1])
c.LabApp.default_url = "/lab/tree/notebooks/README.md"

# overrides.json, in this folder, opens Markdown files rendered.
c.LabApp.app_settings_dir = str(HERE)

# Its terminals then find tsvr-ref and pytest, even if the environment was never activated.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
