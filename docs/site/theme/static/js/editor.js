// The box in which a reader edits an equation's Python. The code lives only here, and in the worker.
import { $, say } from "./dom.js";

// `run` gets the edit, and `reset` is told that there is none.
export function attachEditor(sources, { run, reset }) {
  const [choice, code, note] = [$("#equation"), $("#code"), $("#edit-note")];
  const drafts = new Map(); // so that looking at another equation loses no typing

  function open() {
    code.value = drafts.get(choice.value) ?? sources[choice.value].code;
    code.rows = Math.min(code.value.split("\n").length + 1, 20);
    say($("#idea"), sources[choice.value].idea);
  }

  function start() {
    say(note, "Running…");
    run({ name: choice.value, code: code.value });
  }

  choice.addEventListener("change", open);
  code.addEventListener("input", () => drafts.set(choice.value, code.value));
  code.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start();
  });
  $("#run").addEventListener("click", start);
  $("#reset").addEventListener("click", () => {
    drafts.delete(choice.value);
    open();
    say(note, "");
    reset();
  });
  // The front page links here as #edit-24.
  const linked = location.hash.replace("#edit-", "");
  if (Object.hasOwn(sources, linked)) choice.value = linked;
  open();
  return (text) => say(note, text);
}
