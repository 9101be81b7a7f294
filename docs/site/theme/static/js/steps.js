// The chart of a solver's primal and dual values, and the buttons that walk along it.
import { extent, label, line, scale } from "./axes.js";
import { $, say, svg } from "./dom.js";
import { text } from "./figure.js";

export function attachSteps(goTo) {
  const [slider, play, box] = [$("#step"), $("#play"), $("#chart")];
  let [steps, timer] = [null, null];

  function go(step) {
    slider.value = step; // which the slider keeps within its range
    goTo(slider.valueAsNumber);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    say(play, "Play");
  }

  function byHand(step) {
    pause();
    go(step);
  }

  const finished = () => slider.value === slider.max;
  slider.addEventListener("input", () => byHand(slider.valueAsNumber));
  $("#back").addEventListener("click", () => byHand(slider.valueAsNumber - 1));
  $("#forward").addEventListener("click", () => byHand(slider.valueAsNumber + 1));
  play.addEventListener("click", () => {
    if (timer) return pause();
    if (finished()) go(0);
    const next = () => (finished() ? pause() : go(slider.valueAsNumber + 1));
    timer = setInterval(next, Math.max(60, Math.min(800, 6000 / slider.max)));
    say(play, "Pause");
  });
  new ResizeObserver(() => steps && box.replaceChildren(chart(steps, box))).observe(box);

  return function show(shown, wanted) {
    steps = shown;
    $("#walk").hidden = !steps;
    if (!steps) return pause();
    slider.max = steps.primal.length - 1;
    slider.value = wanted;
    say($("#step-note"), steps.note);
    box.replaceChildren(chart(steps, box));
  };
}

function chart({ primal, dual, name, at }, { clientWidth: width, clientHeight: height }) {
  const [left, right, bottom] = [44, width - 8, height - 20];
  const x = scale([0, Math.max(primal.length - 1, 1)], [left + 8, right]);
  const y = scale(extent([...primal, ...dual], 0.12, 1e-3), [bottom, 0]);
  const xs = primal.map((_, step) => x(step));
  const series = (kind, caption, values, shift) => [
    svg("path", { class: `ahead ${kind}`, d: line(xs, values.map(y)) }),
    svg("path", { class: kind, d: line(xs.slice(0, at + 1), values.map(y)) }),
    svg("circle", { class: kind, cx: x(at), cy: y(values[at]), r: 3.5 }),
    text(right, y(values.at(-1)) + shift, caption, "end"),
  ];
  return svg(
    "svg",
    { role: "img", "aria-label": "The primal and dual values at each step" },
    svg("path", { class: "axis", d: `M${left},0V${bottom}H${right}` }),
    ...x.ticks(50, 1).map((step) => text(x(step), bottom + 12, step, "middle")),
    ...y.ticks(28).map((value) => text(left - 6, y(value), label(value), "end")),
    svg("path", { class: "guide", d: `M${x(at)},0V${bottom}` }),
    ...series("primal", "primal", primal, -11),
    ...series("dual", name, dual, 15),
  );
}
