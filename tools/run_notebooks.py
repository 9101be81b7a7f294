"""Execute notebooks in place, and leave them fit to commit.

    python tools/run_notebooks.py [NOTEBOOK ...]      with no name: all of notebooks/*.ipynb

What is saved has no widgets, which need a live kernel and
whose saved state GitHub refuses, and nothing about the machine or the time.
"""

import base64
import io
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.output_widget import OutputWidget
from PIL import Image  # comes with Matplotlib

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"


class QuietOutput(OutputWidget):
    """Keeps what a slider draws, and sends nothing back to the kernel.

    nbclient's own class sends on the socket where it is waiting for the cell's reply.
    Now and then it misses that reply, and waits for ever.
    """

    def sync_state(self):
        pass


def execute(notebook, folder):
    """Run every cell, with `folder` as the working directory."""
    options = {"timeout": 120, "record_timing": False, "coalesce_streams": True}
    client = NotebookClient(notebook, kernel_name="python3", **options)
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = QuietOutput
    client.execute(cwd=str(folder))


def run(path):
    """Execute one notebook, tidy it, and write it back."""
    notebook = nbformat.read(path, as_version=4)
    execute(notebook, path.parent)

    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "tsvr_ref": notebook.metadata["tsvr_ref"],
    }
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if WIDGET not in out.get("data", {})]
            for out in cell.outputs:
                if out.output_type == "stream":  # a progress bar erases itself with \r
                    out.text = re.sub(r"[^\n]*\r", "", out.text)
            cell.outputs = [out for out in cell.outputs if out.get("text") != ""]
            for data in (out.get("data", {}) for out in cell.outputs):
                if "image/png" in data:
                    data["image/png"] = shrink(data["image/png"])
    nbformat.write(nbformat.from_dict(notebook), path)


def shrink(png):
    """The same base64 picture with a palette of 256 colours, in under half the bytes."""
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    buffer = io.BytesIO()
    picture.quantize(256, method=Image.Quantize.MAXCOVERAGE).save(buffer, "png", optimize=True)
    return base64.b64encode(buffer.getvalue()).decode()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(FOLDER.glob("*.ipynb"))):
        run(path)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} KB")
