// How an agent stands toward a person, what led there, and what it remembers of them.

import { BAD, GOOD, PLAIN } from "./colors.js";
import { block, html, meter, seconds } from "./dom.js";

const MOST_SHIFTS = 3;

/** @param {number} value */
const signed = (value) => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

/** A bar that grows both ways from the middle, for a number from -1 to 1. @param {string} name @param {number} value */
export function signedRow(name, value) {
  const bar = meter(0.5 + value / 2, value < 0 ? BAD : GOOD, 0.5);
  return html("div", { class: "level signed" }, html("span", {}, name), bar, html("b", {}, signed(value)));
}

/** @param {number} time @param {import("./dom.js").Child[]} content */
function entry(time, ...content) {
  return html("div", { class: "mark" }, html("span", { class: "faint" }, seconds(time)), html("span", {}, content));
}

/** @param {import("./types.js").Relationship} relationship */
export function relationshipView({ name, stance, ladder, pressure, trust, causes, shifts, memories, promises }) {
  const rungs = ladder.map((rung) => html("span", { class: rung === stance && "current", title: rung }, rung));
  const quoted = (/** @type {string} */ about) => about && html("q", {}, about);
  const chips = causes.map(({ event, times, pressure }) =>
    html("span", { class: "chip" }, times > 1 ? `${event} ×${times} ` : `${event} `, html("b", {}, signed(pressure))),
  );
  const remembered = [
    ...memories.map(({ kind, event, about, strength, time }) =>
      entry(
        time,
        html("b", {}, kind),
        ` ${event} `,
        quoted(about),
        html("span", { class: "faint" }, ` ${strength.toFixed(2)}`),
      ),
    ),
    ...promises.map(({ about, state, time }) => entry(time, html("b", {}, `${state} promise `), quoted(about))),
  ];
  return block(
    `Toward ${name}`,
    rungs.length > 0 && html("div", { class: "ladder" }, rungs),
    signedRow("pressure", pressure),
    html("div", { class: "level" }, html("span", {}, "trust"), meter(trust, PLAIN), html("b", {}, trust.toFixed(2))),
    chips.length > 0 && html("div", { class: "term causes" }, chips),
    shifts
      .slice(-MOST_SHIFTS)
      .map(({ time, event, from, to }) => entry(time, `${from} → `, html("b", {}, to), ` after ${event}`)),
    remembered.length > 0 && [html("h4", {}, "Remembers"), ...remembered],
  );
}
