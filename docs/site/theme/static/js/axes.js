// From data to pixels: scales, round tick values, and the text of SVG paths.

// A function from [low, high] to [from, to], with its inverse and its ticks.
export function scale([low, high], [from, to]) {
  const slope = (to - from) / (high - low);
  // A wild fit may leave the picture by more than SVG can draw.
  const map = (value) => clamp(from + slope * (value - low), [-1e5, 1e5]);
  map.invert = (pixel) => low + (pixel - from) / slope;
  map.ticks = (spacing, least = 0) => {
    const rough = Math.max(Math.abs(spacing / slope), least);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const first = Math.ceil(low / step);
    const length = Math.floor(high / step) - first + 1;
    return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  };
  return map;
}

// The range of some values, at least `least` wide, and with a share of that added at each end.
export function extent(values, margin, least) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const half = Math.max(high - low, least) * (0.5 + margin);
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

export const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);
export const label = (value) => String(value).replace("-", "−");
export const line = (xs, ys) => `M${xs.map((x, i) => `${x},${ys[i]}`).join("L")}`;
