// Keeps a page's settings and its form controls in step. A control's name is its setting's.
import { $$ } from "./dom.js";

const controls = () => $$("[data-setting]");

// A logarithmic slider's own position is the exponent.
export function showSettings(settings) {
  for (const control of controls()) {
    const value = settings[control.name];
    if (control.type === "checkbox") control.checked = value;
    else if (control.type === "radio") control.checked = control.value === value;
    else control.value = control.dataset.setting === "log" ? Math.log10(value) : value;
    if (control.type === "range") {
      control.setAttribute("aria-valuetext", value);
      control.parentNode.querySelector("output").value = value;
    }
  }
}

export function onSetting(changed) {
  for (const control of controls()) {
    control.addEventListener("input", () => changed(control.name, read(control)));
  }
}

function read(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.type !== "range") return control.value;
  const position = control.valueAsNumber;
  return control.dataset.setting === "log" ? Number((10 ** position).toPrecision(2)) : position;
}
