// Lets the reader choose, move, add and delete a figure's points, by mouse, touch or keyboard.
import { clamp } from "./axes.js";

const REACH = 22; // pixels: a fingertip
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TURNS = { PageDown: 1, n: 1, PageUp: -1, p: -1 };

// `moved` and `chosen` are told of each change. Without `add` and `remove` the points are fixed
// in number.
export function attachHandles(figure, { limit, moved, chosen, add, remove }) {
  const { root } = figure;
  let grip = null; // during a drag, from the pointer to the point's centre
  let pressedOnPoint = false;
  let kept = null; // the chosen point, while the mouse only passes over another

  function pixel({ clientX, clientY }) {
    const { left, top } = root.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  const centre = ([x, y]) => [figure.x(x), figure.y(y)];

  function place([px, py]) {
    const inside = [
      clamp(figure.x.invert(px), figure.view.x),
      clamp(figure.y.invert(py), figure.view.y),
    ];
    return inside.map((value) => Number(clamp(value, [-limit, limit]).toFixed(3)));
  }

  function nearest(event) {
    const [px, py] = pixel(event);
    const far = figure.points.map(centre).map(([x, y]) => Math.hypot(x - px, y - py));
    const least = Math.min(...far);
    return least <= (event.pointerType === "mouse" ? REACH * 0.6 : REACH) ? far.indexOf(least) : -1;
  }

  function choose(i, focus) {
    kept = null;
    figure.selected = i;
    figure.drawPoints();
    if (focus) figure.dots.children[i].focus({ preventScroll: true });
    chosen(i);
  }

  // Where points can be deleted, the choice comes back once the mouse has passed. Otherwise the
  // way to the Delete button would change which point it deletes.
  function hover(i) {
    const [before, focus] = [kept ?? figure.selected, root.contains(document.activeElement)];
    if (i >= 0 && i !== figure.selected) {
      choose(i, focus);
      if (remove) kept = before;
    } else if (i < 0 && kept !== null) choose(Math.min(kept, figure.points.length - 1), focus);
  }

  function move(from, [dx, dy]) {
    kept = null;
    figure.points[figure.selected] = place([from[0] + dx, from[1] + dy]);
    figure.drawPoints();
    moved();
  }

  root.addEventListener("pointerdown", (event) => {
    const i = nearest(event);
    pressedOnPoint = i >= 0;
    if (i < 0 || event.button) return;
    event.preventDefault();
    choose(i, true);
    grip = centre(figure.points[i]).map((at, axis) => at - pixel(event)[axis]);
    root.setPointerCapture(event.pointerId);
  });
  root.addEventListener("pointermove", (event) => {
    if (grip) return move(pixel(event), grip);
    const i = nearest(event);
    root.classList.toggle("over-point", i >= 0);
    hover(i);
  });
  root.addEventListener("pointerleave", () => hover(-1));
  root.addEventListener("lostpointercapture", () => {
    grip = null;
  });
  // A finger on a point drags it. Anywhere else it scrolls the page.
  root.addEventListener("touchstart", (event) => grip && event.preventDefault(), {
    passive: false,
  });
  root.addEventListener("click", (event) => {
    const [px, py] = pixel(event);
    if (!pressedOnPoint && px > figure.area.left && py < figure.area.bottom) add?.(place([px, py]));
  });
  root.addEventListener("dblclick", () => pressedOnPoint && remove?.());

  figure.dots.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const { points, selected } = figure;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key in ARROWS) {
      const by = ARROWS[key].map((way) => way * (shiftKey ? 20 : 4));
      move(centre(points[selected]), by);
    } else if (key in TURNS) {
      choose((selected + TURNS[key] + points.length) % points.length, true);
    } else if (remove && (key === "Delete" || key === "Backspace")) {
      remove();
      choose(figure.selected, true);
    } else return;
    event.preventDefault();
  });

  return { choose, place };
}
