// The playground: holds the state, and joins the parts.
import { decode, encode } from "./address.js";
import { onSetting, showSettings } from "./controls.js";
import { $, $$, say } from "./dom.js";
import { attachEditor } from "./editor.js";
import { Figure } from "./figure.js";
import { attachHandles } from "./handles.js";
import { Python } from "./python.js";
import { showCertificate, showPoints } from "./report.js";
import { attachSteps } from "./steps.js";

const { rules, sources, first } = JSON.parse($("#data").textContent);
let state; // the points and settings: all that the address holds
let edit = null;
let result = {};
let saving;

const figure = new Figure($("#figure"));
const python = new Python("playground", show, (why) => {
  edit = null;
  tellEditor(`${why} The package's own code is back in use.`);
  refit();
});
const { choose, place } = attachHandles(figure, {
  limit: rules.largest,
  moved: changed,
  chosen: showReading,
  add,
  remove,
});
const showSteps = attachSteps((step) => set({ step }));
const tellEditor = attachEditor(sources, {
  run(code) {
    edit = code;
    refit();
  },
  reset() {
    edit = null;
    if (python.edited) python.restart();
    refit();
  },
});

function show(answer) {
  result = answer;
  figure.draw(result.figure);
  showReading();
  showCertificate(result);
  say($("#printed-note"), result.printed ?? "");
  showSteps(result.steps, state.step);
  if ($("#every-point").open) showPoints(result);
  if (edit && result.edit) tellEditor(result.edit);
}

function showReading() {
  say($("#reading"), result.readings?.[figure.selected] ?? "");
}

function refit() {
  showSettings(state);
  $("main").dataset.model = state.model;
  $("[name=width]").disabled = state.kernel === "linear";
  for (const part of $$("[data-models]")) {
    part.disabled = !part.dataset.models.split(" ").includes(state.model);
  }
  python.ask({ ...state, edit, span: figure.view.x });
}

function changed() {
  say($("#notice"), "");
  refit();
  // Browsers limit how often a page may rewrite its address.
  clearTimeout(saving);
  saving = setTimeout(save, 200);
}

function save() {
  history.replaceState(null, "", encode(state, rules));
}

function set(settings) {
  Object.assign(state, settings);
  changed();
}

function load(loaded) {
  clearTimeout(saving);
  state = loaded;
  figure.selected = Math.floor(state.points.length / 2);
  figure.load(state.points);
  if (python.state === "ready") figure.draw(null);
  else show({ error: "Waiting for Python…", waiting: true });
  refit();
}

function add(point) {
  if (state.points.length >= rules.mostPoints) {
    return say($("#notice"), `The playground takes at most ${rules.mostPoints} points.`);
  }
  choose(state.points.push(point) - 1, true);
  changed();
}

function remove() {
  if (state.points.length <= rules.fewestPoints) {
    return say($("#notice"), `A fit needs at least ${rules.fewestPoints} points.`);
  }
  state.points.splice(figure.selected, 1);
  choose(Math.min(figure.selected, state.points.length - 1));
  changed();
}

function followAddress() {
  const hash = document.getElementById(location.hash.slice(1)) ? "" : location.hash;
  const opening = !state;
  if (!opening && hash !== location.hash) return; // only a jump within the page
  try {
    load(decode(hash, rules));
    say($("#notice"), "");
    if (opening && !hash) show(first); // computed when the site was built
  } catch (error) {
    if (opening) load(decode("", rules));
    say($("#notice"), `This address was not used: ${error.message}.`);
  }
}

onSetting((name, value) => {
  if (name === "model") state.ridge = rules.ridges[value] ?? state.ridge;
  if (name === "solver" || name === "bound") state.step = 0;
  set({ [name]: value });
});
for (const button of $$("[data-preset]")) {
  button.addEventListener("click", () => {
    const ridge = rules.ridges[state.model] ?? state.ridge;
    load({ ...state, ridge, ...structuredClone(rules.presets[button.dataset.preset].state) });
    changed();
  });
}
$("#add").addEventListener("click", () => {
  add(place([(figure.area.left + figure.area.right) / 2, figure.area.bottom / 2]));
});
$("#remove").addEventListener("click", remove);
$("#every-point").addEventListener("toggle", () => showPoints(result));
$("#share").addEventListener("click", async () => {
  save();
  try {
    await navigator.clipboard.writeText(location.href);
    say($("#shared"), "Copied.");
  } catch {
    say($("#shared"), "Copy it from the address bar.");
  }
});
addEventListener("hashchange", followAddress);
followAddress();
