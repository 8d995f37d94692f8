// Formulas, and the values that went into them.

import { html } from "./dom.js";

/** @import { Condition, NamedValue, FormulaReport } from "./types.js" */

/** @param {NamedValue} reading */
export function chip({ name, text }) {
  return html("span", { class: "chip" }, name, " ", html("b", {}, text));
}

/** @param {FormulaReport} term */
export function formula({ formula, inputs }) {
  const isOneName = inputs.length === 1 && inputs[0].name === formula;
  return html(
    "span",
    { class: "term" },
    !isOneName && Number.isNaN(Number(formula)) && html("code", {}, formula),
    inputs.map(chip),
  );
}

/** @param {boolean} holds */
export function truth(holds) {
  return html("span", { class: holds ? "truth good" : "truth bad" }, holds ? "yes" : "no");
}

/** @param {Condition} condition */
export function conditionRow({ holds, test }) {
  return html("div", { class: "condition" }, truth(holds), formula(test));
}

/** The engine's sentences put names in backticks. @param {string} text */
export function sentence(text) {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? html("code", {}, piece) : piece));
}
