// The page's side of the worker. One request is in flight at a time, and of those that arrive
// meanwhile only the newest is kept, so a fast drag never builds a queue.
import { $, say } from "./dom.js";

const PATIENCE = 10; // seconds, for a reader's own code

export class Python {
  // `show` gets each result. `stopped` gets a sentence, when Python has had to be restarted.
  constructor(page, show, stopped = (why) => show({ error: why })) {
    Object.assign(this, { page, show, stopped });
    this.restart();
  }

  // A new Python keeps nothing of what an edit may have done to the old one.
  restart() {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    clearTimeout(this.timer);
    this.free = this.edited = false;
    this.waiting = null;
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = () => this.receive({ failed: "its script did not run" });
    this.report("loading", "Loading Python…");
  }

  ask(request) {
    // What the page shows is out of date, and will be for a while.
    if (this.asked && this.state !== "ready") $("main").classList.add("stale");
    this.asked = true;
    this.waiting = structuredClone(request);
    $("main").setAttribute("aria-busy", this.state !== "failed");
    if (this.free) this.send();
  }

  send() {
    const request = this.waiting;
    this.free = !request;
    this.waiting = null;
    if (!request) return $("main").setAttribute("aria-busy", false);
    if (request.edit) {
      this.edited = true;
      const why = `The code was still running after ${PATIENCE} seconds, so it was stopped.`;
      this.timer = setTimeout(() => this.abandon(why), 1000 * PATIENCE);
    }
    this.worker.postMessage({ page: this.page, request });
  }

  receive({ loading, failed, crashed, ready, result }) {
    clearTimeout(this.timer);
    if (loading) return this.report("loading", loading);
    if (crashed && this.edited) return this.abandon("The code crashed Python.");
    if (failed || crashed) {
      $("main").setAttribute("aria-busy", false);
      const why = (failed || crashed).trim().split("\n").at(-1);
      return this.report("failed", `Python is not running (${why}). Reload the page to try again.`);
    }
    if (ready) this.report("ready", "Live: tsvr_ref is running in your browser.");
    this.send(); // first, so that Python works on the next frame while this one is drawn
    if (result) {
      $("main").classList.remove("stale");
      this.show(result);
    }
  }

  abandon(why) {
    this.restart();
    this.stopped(why);
  }

  report(state, text) {
    this.state = state;
    $("#status").dataset.state = state;
    say($("#status"), text);
  }
}
