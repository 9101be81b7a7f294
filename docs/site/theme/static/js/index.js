// Equation by equation: keeps each row's values, and the figure, in step with the points.
import { onSetting, showSettings } from "./controls.js";
import { $, $$, say } from "./dom.js";
import { Figure } from "./figure.js";
import { attachHandles } from "./handles.js";
import { Python } from "./python.js";

const { start, largest, first } = JSON.parse($("#data").textContent);
let state;
let result = first; // computed when the site was built, like the values in the rows
let kind = "linear"; // which fit the figure shows

const figure = new Figure($("#figure"));
const python = new Python("equations", (answer) => {
  result = answer;
  // While a newer answer is on its way, only the rows in view are worth rewriting.
  for (const box of $$("[data-values]").filter((box) => python.free || inView(box))) {
    // This HTML is written by live/values.py, from numbers alone.
    box.innerHTML = result.values?.[box.dataset.values] ?? "";
  }
  show();
});
const { choose } = attachHandles(figure, { limit: largest, moved: refit, chosen: lightUp });

function inView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function show() {
  figure.draw(result[kind]?.figure);
  say($("#kind"), $("#kind").dataset[kind]);
  lightUp();
}

function lightUp() {
  const point = String(figure.selected);
  for (const entry of $$("[data-points]")) {
    entry.classList.toggle("lit", entry.dataset.points.split(" ").includes(point));
  }
  say($("#reading"), result.error ?? result[kind].readings[point]);
}

function refit() {
  showSettings(state);
  python.ask({ ...state, span: figure.view.x });
}

function restart() {
  state = structuredClone(start);
  figure.load(state.points);
  refit();
}

onSetting((name, value) => {
  state[name] = value;
  refit();
});
$("#restart").addEventListener("click", restart);

// Pointing at an entry chooses its point, too.
$("#rows").addEventListener("pointermove", ({ target }) => {
  const point = target.closest("[data-points]")?.dataset.points.split(" ")[0];
  if (point && Number(point) !== figure.selected) choose(Number(point));
});

// The figure follows the reader from the linear equations to the kernel's.
const watcher = new IntersectionObserver(
  (entries) => {
    kind = entries.at(-1).isIntersecting ? "kernel" : "linear";
    show();
  },
  { rootMargin: "0px 0px -40% 0px" },
);
watcher.observe($("#with-a-kernel"));

figure.selected = 2;
restart();
show();
