// Sliders for the numbers in the project's files.

import { fill, hint, html } from "./dom.js";
import { sliderView } from "./slider.js";

/** @import { Edits } from "./edits.js" */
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

/** @param {Inspector} inspector @param {Edits} edits */
export function tuningView(inspector, edits) {
  const list = html("div", { class: "groups" });
  const search = html("input", {
    type: "search",
    placeholder: "Find a number",
    "aria-label": "Find a number",
    oninput: drawList,
  });
  const status = html("span", { class: "faint", role: "status" });
  const revertButton = html("button", { onclick: revert }, "Revert");
  const saveButton = html("button", { class: "primary", onclick: () => edits.save() }, "Save");
  /** The groups that were folded or unfolded by hand. @type {Map<string, boolean>} */
  const unfolded = new Map();
  const characters = () => inspector.selection.map((agent) => inspector.state.run?.agents[agent]?.character);
  /** What the list was drawn for. */
  let shown = { files: 0, characters: "" };
  /** The numbers of that version of the files, by id. @type {Map<string, Tunable>} */
  let tunables = new Map();
  /** @type {ReturnType<typeof sliderView>[]} */
  let sliders = [];
  let isPressed = false;

  /** A character has three numbers for every emotion. Those that it does not set are tucked away. @param {Tunable[]} members @param {boolean} showAll */
  function membersView(members, showAll) {
    const isTucked = (/** @type {Tunable} */ { label, is_written, edited }) =>
      !showAll && !is_written && label.startsWith("emotions") && edited === null;
    const made = members.map((member) => sliderView(tunables.get(member.id) ?? member, shown.files, edits, showStatus));
    const rows = (/** @type {boolean} */ tucked) =>
      made.filter((_, at) => isTucked(members[at]) === tucked).map(({ row }) => row);
    const more = rows(true);
    sliders.push(...made);
    return [
      ...rows(false),
      more.length > 0 && html("details", { class: "more" }, html("summary", {}, "Rest, reactivity and decay"), more),
    ];
  }

  function drawList() {
    [shown, sliders] = [{ files: inspector.state.files, characters: characters().join() }, []];
    tunables = new Map(inspector.state.tunables.map((tunable) => [tunable.id, tunable]));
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
        const unfold = () => body.hasChildNodes() || fill(body, membersView(members, words.length > 0));
        const onclick = () => {
          unfolded.set(key, !group.open);
          unfold();
        };
        const isEdited = members.some(({ edited }) => edited !== null);
        const open = words.length > 0 || isEdited || (unfolded.get(key) ?? isOwn(members[0]));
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

  function revert() {
    edits.revert();
    drawList();
  }

  function showStatus() {
    const [count, isTyping] = [edits.count, list.querySelector(".typing") !== null];
    const unsaved = count > 0 ? `${count} unsaved` : "All saved";
    status.textContent = edits.isBusy ? "Running…" : isTyping ? "Typing…" : unsaved;
    revertButton.disabled = count === 0 && !isTyping && !edits.isBusy;
    saveButton.disabled = revertButton.disabled || !inspector.state.can_save;
    saveButton.title = inspector.state.can_save ? "" : "To save, start the inspector with the project's path.";
  }

  function show() {
    const { files } = inspector.state;
    // A slider must outlive a drag, and a box what is typed into it. Each knows the version that it is of.
    const isInUse = isPressed || list.querySelector(".typing:focus-within") !== null;
    if (!isInUse && (files !== shown.files || characters().join() !== shown.characters)) drawList();
    if (files === shown.files) tunables = new Map(inspector.state.tunables.map((tunable) => [tunable.id, tunable]));
    for (const slider of sliders) {
      const tunable = tunables.get(slider.id);
      if (tunable && files === shown.files) slider.show(tunable);
    }
    showStatus();
  }

  list.addEventListener("pointerdown", () => (isPressed = true));
  for (const kind of ["pointerup", "pointercancel"]) {
    addEventListener(kind, () => {
      if (isPressed) setTimeout(show);
      isPressed = false;
    });
  }
  list.addEventListener("focusout", () => setTimeout(show));
  inspector.on(["state", "selection", "status"], show);
  return html(
    "div",
    { class: "tuning" },
    html("div", { class: "toolbar" }, search, status, revertButton, saveButton),
    list,
  );
}
