// Sliders for the numbers in the project's files.

import { fill, hint, html, short } from "./dom.js";

/** @import { Inspector } from "./inspector.js" */
/** @import { Tunable } from "./types.js" */

/** The sections that are tuned most come first. */
const SECTIONS = [
  "characters",
  "matrix",
  "curves",
  "tactics",
  "needs",
  "objects",
  "interactions",
  "roles",
  "squads",
  "emotions",
  "events",
  "traits",
];

/** @param {Inspector} inspector */
export function tuningView(inspector) {
  const list = html("div", { class: "groups" });
  const search = html("input", {
    type: "search",
    placeholder: "Find a number",
    "aria-label": "Find a number",
    oninput: drawList,
  });
  const status = html("span", { class: "faint", role: "status" });
  const revert = () => {
    inspector.revert();
    drawList();
  };
  const revertButton = html("button", { onclick: revert }, "Revert");
  const saveButton = html("button", { class: "primary", onclick: () => inspector.save() }, "Save");
  /** The groups that were folded or unfolded by hand. @type {Map<string, boolean>} */
  const unfolded = new Map();
  const characters = () => inspector.selection.map((agent) => inspector.state.run?.agents[agent]?.character);

  function drawList() {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    const matches = inspector.state.tunables.filter(({ section, owner, label, formula }) => {
      const text = [section, owner, label, ...(formula ?? [])].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const isOwn = (/** @type {Tunable} */ { section, owner }) =>
      section === "characters" && characters().includes(owner);
    const place = (/** @type {Tunable} */ { section }) =>
      SECTIONS.includes(section) ? SECTIONS.indexOf(section) : SECTIONS.length;
    matches.sort(
      (a, b) => place(a) - place(b) || a.section.localeCompare(b.section) || Number(isOwn(b)) - Number(isOwn(a)),
    );
    let heading = "";
    const groups = [...Map.groupBy(matches, ({ section, owner }) => `${section}/${owner}`)].flatMap(
      ([key, members]) => {
        const { section, owner } = members[0];
        const body = html("div");
        const unfold = () => fill(body, membersView(members, words.length > 0, inspector));
        const onclick = () => {
          unfolded.set(key, !group.open);
          unfold();
        };
        const isEdited = members.some(({ id }) => inspector.edits.has(id));
        const open = words.length > 0 || (unfolded.get(key) ?? (isEdited || isOwn(members[0])));
        const summary = html("summary", { onclick }, html("b", {}, owner));
        /** @type {HTMLDetailsElement} */
        const group = html("details", { class: "group", open }, summary, body);
        if (open) unfold();
        const isFirst = section !== heading;
        heading = section;
        return [isFirst && html("h3", {}, section), group];
      },
    );
    fill(list, groups.length > 0 ? groups : hint("There is no such number in the project's files."));
  }

  // The sliders must outlive a rerun, or a drag would end with the first move.
  let shown = "";
  inspector.on(["state", "selection"], () => {
    const content = JSON.stringify([inspector.state.files, characters()]);
    if (content !== shown) drawList();
    shown = content;
  });
  inspector.on(["state", "status"], () => {
    const count = inspector.edits.size;
    status.textContent = inspector.rerunning ? "Running…" : count > 0 ? `${count} unsaved` : "All saved";
    revertButton.disabled = saveButton.disabled = count === 0;
  });
  return html(
    "div",
    { class: "tuning" },
    html("div", { class: "toolbar" }, search, status, revertButton, saveButton),
    list,
  );
}

/** A character has three numbers for every emotion. Those that it does not set are tucked away. @param {Tunable[]} members @param {boolean} showAll @param {Inspector} inspector */
function membersView(members, showAll, inspector) {
  const isTucked = (/** @type {Tunable} */ { id, label, is_written }) =>
    !showAll && !is_written && label.startsWith("emotions") && !inspector.edits.has(id);
  const sliders = (/** @type {boolean} */ tucked) =>
    members.filter((member) => isTucked(member) === tucked).map((member) => sliderView(member, inspector));
  const more = sliders(true);
  return [
    ...sliders(false),
    more.length > 0 && html("details", { class: "more" }, html("summary", {}, "Rest, reactivity and decay"), more),
  ];
}

/** @param {Tunable} tunable @param {Inspector} inspector */
function sliderView({ id, owner, label, formula, value, range: [min, max], is_whole, is_written, place }, inspector) {
  const step = is_whole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
  const name = `${owner}: ${label}`;
  /** @type {HTMLInputElement} */
  const slider = html("input", {
    type: "range",
    min,
    max,
    step,
    "aria-label": name,
    oninput: () => set(slider.valueAsNumber),
  });
  /** @type {HTMLInputElement} */
  const box = html("input", {
    type: "number",
    step: is_whole ? 1 : "any",
    "aria-label": `${name}, exactly`,
    onchange: () => set(box.valueAsNumber),
  });
  const undo = html("button", { class: "undo", title: `Back to ${short(value)}`, onclick: () => set(value) }, "↺");
  const number = html("mark");
  const title = is_written ? place : `Not set here. Saving adds it at ${place}`;
  const caption = html("span", { class: is_written ? "" : "faint", title }, label);
  const context = formula && html("code", {}, formula[0], number, formula[1]);
  const row = html("div", { class: "slider", "data-id": id }, caption, slider, box, undo, context);

  function show() {
    const current = inspector.edits.get(id) ?? value;
    slider.value = box.value = number.textContent = String(current);
    row.classList.toggle("edited", inspector.edits.has(id));
  }
  /** @param {number} wanted */
  function set(wanted) {
    if (Number.isFinite(wanted)) inspector.tune(id, wanted === value ? null : wanted);
    show();
  }
  show();
  return row;
}
