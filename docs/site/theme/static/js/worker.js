// The Web Worker. It loads Python, NumPy and the package, and passes each request to `live.answer`.

// The library files are fetched from this site, beside the scripts.
const folder = new URL("../python/", import.meta.url).href;

async function download(name) {
  const response = await fetch(folder + name);
  if (!response.ok) throw new Error(`${name} gave the status ${response.status}`);
  return response.arrayBuffer();
}

async function startPython() {
  const { loadPyodide } = await import(`${folder}pyodide.js`);
  const { default: createPyodideModule } = await import(`${folder}pyodide.asm.js`);
  // Pyodide only logs a failed download of its own files, and then waits for ever.
  await Promise.all(["pyodide.asm.wasm", "python_stdlib.zip"].map(download));
  return loadPyodide({ indexURL: folder, packageBaseUrl: folder, createPyodideModule });
}

async function load() {
  postMessage({ loading: "Loading Python and NumPy (19 MB, once)…" });
  const files = [download("numpy.zip"), download("tsvr_ref.zip")];
  const [python, numpy, ours] = await Promise.all([startPython(), ...files]);
  postMessage({ loading: "Starting NumPy…" });
  python.unpackArchive(numpy, "wheel");
  python.pyimport("numpy");
  postMessage({ loading: "Starting tsvr_ref…" });
  python.unpackArchive(ours, "zip");
  const { answer } = python.pyimport("live");
  self.onmessage = ({ data }) => {
    try {
      postMessage({ result: JSON.parse(answer(data.page, JSON.stringify(data.request))) });
    } catch (error) {
      postMessage({ crashed: error.message });
    }
  };
  postMessage({ ready: true });
}

load().catch((error) => postMessage({ failed: error.message }));
