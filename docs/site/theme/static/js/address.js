// The playground's state as the part of its address after "#". It holds numbers and choices from
// fixed lists, and never code. `rules` are those of live/settings.py.

const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function encode({ points, ...settings }, rules) {
  const pairs = Object.keys(rules.defaults).map((name) => `${name}=${settings[name]}`);
  return `#${pairs.join("&")}&points=${points.join(";")}`;
}

// The state that an address describes. What it leaves out comes from its preset.
export function decode(hash, rules) {
  if (hash.length > rules.longestAddress) {
    throw new Error(`it has ${hash.length} characters, and the limit is ${rules.longestAddress}`);
  }
  // A plus sign stays one, as in 1e+2.
  const given = [...new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"))];
  const state = new Map();
  for (const [name, text] of given) {
    if (state.has(name)) throw new Error(`it gives ${name} twice`);
    state.set(name, parse(name, text, rules));
  }
  const { preset = Object.keys(rules.presets)[0], ...rest } = Object.fromEntries(state);
  const ridge = rules.ridges[rest.model] ?? rules.defaults.ridge;
  return structuredClone({ ...rules.defaults, ridge, ...rules.presets[preset].state, ...rest });
}

function parse(name, text, rules) {
  if (name === "points") return points(text, rules);
  if (name === "preset") return choice(name, text, Object.keys(rules.presets));
  if (name === "printed") return choice(name, text, ["true", "false"]) === "true";
  if (name === "step") return Math.round(number(name, text, 0, rules.mostSteps));
  if (Object.hasOwn(rules.choices, name))
    return choice(name, text, Object.keys(rules.choices[name]));
  if (Object.hasOwn(rules.sliders, name)) {
    return number(name, text, rules.sliders[name].least, rules.sliders[name].most);
  }
  throw new Error(`there is no setting called “${name.slice(0, 20)}”`);
}

function points(text, { fewestPoints, mostPoints, largest }) {
  const pairs = text.split(";").map((pair) => pair.split(","));
  if (pairs.length < fewestPoints || pairs.length > mostPoints) {
    throw new Error(`it needs ${fewestPoints} to ${mostPoints} points, and has ${pairs.length}`);
  }
  return pairs.map((pair, i) => {
    if (pair.length !== 2) throw new Error(`point ${i + 1} is not a pair x,y`);
    return pair.map((part) => number(`each part of point ${i + 1}`, part, -largest, largest));
  });
}

function number(name, text, least, most) {
  if (NUMBER.test(text) && least <= Number(text) && Number(text) <= most) return Number(text);
  throw new Error(`${name} must be a number from ${least} to ${most}`);
}

function choice(name, text, allowed) {
  if (allowed.includes(text)) return text;
  throw new Error(`${name} must be one of ${allowed.join(", ")}`);
}
