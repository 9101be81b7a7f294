// Draws the points, the bounds and the multipliers. Every value in a fit comes from Python.
import { extent, label, line, scale } from "./axes.js";
import { fill, svg } from "./dom.js";

const FEW = 12; // points, which are then drawn larger and numbered
const MARGIN = { left: 38, right: 8, top: 6, between: 30 };

export class Figure {
  constructor(box) {
    this.box = box;
    this.frame = svg("g", { "aria-hidden": true });
    this.marks = svg("g", { "aria-hidden": true });
    this.plot = svg("svg", { "aria-hidden": true }); // an inner svg clips what leaves it
    this.strip = svg("g", { "aria-hidden": true });
    this.dots = svg("g", {});
    this.root = svg("svg", { role: "group", "aria-label": "The points and the fit" });
    box.replaceChildren(
      fill(this.root, {}, this.frame, this.marks, this.plot, this.strip, this.dots),
    );
    this.selected = 0;
    new ResizeObserver(() => this.layOut()).observe(box);
  }

  // Show a new set of points. The axes then stay still, however the points are dragged.
  load(points) {
    this.points = points;
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    this.view = { x: extent(xs, 0.1, 1), y: extent(ys, 0.3, 1) };
    this.layOut();
  }

  layOut() {
    const { clientWidth: width, clientHeight: height } = this.box;
    const [left, right, top] = [MARGIN.left, width - MARGIN.right, MARGIN.top];
    const bottom = 0.78 * height - MARGIN.between;
    this.x = scale(this.view.x, [left, right]);
    this.y = scale(this.view.y, [bottom, top]);
    this.area = { left, right, bottom, height };
    const [w, h] = [right - left, bottom - top].map((size) => Math.max(size, 1));
    fill(this.plot, { x: left, y: top, width: w, height: h, viewBox: `${left} ${top} ${w} ${h}` });
    this.frame.replaceChildren(
      svg("path", { class: "axis", d: `M${left},${top}V${bottom}H${right}` }),
      ...this.x.ticks(60).map((x) => text(this.x(x), bottom + 13, label(x), "middle")),
      ...this.y.ticks(32).map((y) => text(left - 6, this.y(y), label(y), "end")),
    );
    this.draw(this.fit);
    this.drawPoints();
  }

  // With no fit, only the points are left.
  draw(fit) {
    this.fit = fit;
    this.plot.replaceChildren();
    this.strip.replaceChildren();
    if (!fit) return;
    const grid = fit.grid.map(this.x);
    const path = (name, xs, values) =>
      svg("path", { class: name, d: line(xs, values.map(this.y)) });
    if (fit.up) {
      const outline = [...fit.down.curve, ...fit.up.curve.toReversed()];
      this.plot.append(
        path("band", [...grid, ...grid.toReversed()], outline),
        path("curve up", grid, fit.up.curve),
        path("curve mean", grid, fit.mean),
      );
      this.drawSide("up", -1);
    }
    this.plot.append(path("curve down", grid, fit.down.curve));
    this.drawSide("down", +1);
  }

  // One bound's shifted targets, slacks and multipliers. On a screen, +1 is downward.
  drawSide(name, way) {
    const { fit, area } = this;
    const side = fit[name];
    const reach = 0.105 * area.height;
    const zero = area.height - reach - 6;
    const size = Math.min(4.5, Math.max(2, (area.right - area.left) / fit.x.length / 3.5));
    const paths = { slack: "", target: "", "target pulls": "", bar: "", "bar full": "" };
    fit.x.map(this.x).forEach((x, i) => {
      const [y, multiplier] = [this.y(side.target[i]), side.multiplier[i]];
      const mark = `M${x - size},${y - way * size * 0.7}h${2 * size}l${-size},${way * size * 1.7}z`;
      const length = way * reach * Math.max(-1, Math.min(multiplier / fit.scale, 1));
      const bar = `M${x - size},${zero}v${length}h${2 * size}v${-length}z`;
      if (side.slack[i] > 0) paths.slack += `M${x},${y}V${this.y(side.value[i])}`;
      if (fit.shifted) paths[multiplier ? "target pulls" : "target"] += mark;
      if (multiplier) paths[multiplier === fit.c ? "bar full" : "bar"] += bar;
    });
    for (const [kind, d] of Object.entries(paths)) {
      const layer = kind.startsWith("bar") ? this.strip : this.plot;
      layer.append(svg("path", { class: `${kind} ${name}`, d }));
    }
    const edge = zero + way * reach;
    this.strip.append(
      svg("path", { class: "axis", d: `M${area.left},${zero}H${area.right}` }),
      svg("path", { class: "axis cap", d: `M${area.left},${edge}H${area.right}` }),
      text(area.left - 6, edge, fit.scale === fit.c ? "c" : label(fit.scale), "end"),
      fill(text(0, zero + way * reach * 0.4, side.symbol, "start"), { class: `symbol ${name}` }),
    );
  }

  // The circles are kept from one drawing to the next, so that one can hold the keyboard's focus.
  drawPoints() {
    const { dots, points, selected } = this;
    while (dots.children.length > points.length) dots.lastChild.remove();
    while (dots.children.length < points.length) dots.append(svg("circle", { role: "button" }));
    const r = points.length <= FEW ? 4.5 : this.box.clientWidth < 500 ? 2.5 : 3.5;
    points.forEach(([x, y], i) => {
      fill(dots.children[i], {
        class: i === selected ? "point selected" : "point",
        cx: this.x(x),
        cy: this.y(y),
        r,
        tabindex: i === selected ? 0 : -1,
        "aria-label": `Point ${i + 1} of ${points.length}, at ${x}, ${y}`,
        "aria-describedby": "keys",
      });
    });
    const x = this.x(points[selected][0]);
    const d = `M${x},${MARGIN.top}V${this.area.bottom}m0,${MARGIN.between - 8}V${this.area.height}`;
    const numbers = points.length <= FEW ? points : [];
    this.marks.replaceChildren(
      svg("path", { class: "guide", d }),
      ...numbers.map(([x, y], i) => text(this.x(x) + 10, this.y(y) + 7, i + 1, "start")),
    );
  }
}

export function text(x, y, words, anchor) {
  return svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "central" }, words);
}
