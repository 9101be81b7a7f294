// Reads a JSON list of [LaTeX, is it a display] and writes the list of KaTeX's HTML.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// KaTeX is installed in the working directory, and not beside this file.
const katex = createRequire(`${process.cwd()}/`)("katex");

function typeset([latex, displayMode]) {
  try {
    return katex.renderToString(latex, { displayMode, strict: "ignore" });
  } catch (error) {
    console.error(`${error.message}\nin the formula: ${latex}`);
    process.exitCode = 1;
    return "";
  }
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(typeset)));
