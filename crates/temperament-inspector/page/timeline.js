// The timeline: controls to play and scrub, and a row of tactics, actions and events for each agent.

import { blank, clamp, fill, html, seconds, svg } from "./dom.js";
import { picker } from "./header.js";
import { drawRows, GUTTER, ROW, RULER } from "./rows.js";
import { spansAt } from "./spans.js";

/** @import { Inspector } from "./inspector.js" */

const MOST_ROWS_IN_SIGHT = 6;
const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  previous: "M3 3h2v10H3zM13 3v10L6 8z",
  next: "M11 3h2v10h-2zM3 3l7 5-7 5z",
  closer: "M7 3h2v4h4v2H9v4H7V9H3V7h4z",
  further: "M3 7h10v2H3z",
};

/** @param {string} path */
const icon = (path) => svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: path }));

/** @param {string} label @param {string} path @param {() => void} onclick */
const iconButton = (label, path, onclick) =>
  html("button", { class: "icon", "aria-label": label, title: label, onclick }, icon(path));

/** @param {HTMLElement} footer @param {Inspector} inspector */
export function mountTimeline(footer, inspector) {
  const [canvas, playhead, filler] = [html("canvas"), html("i", { class: "playhead" }), html("div")];
  const scroller = html("div", { class: "scroller" }, filler);
  const clock = html("output", { class: "clock" });
  /** @type {HTMLInputElement} */
  const slider = html("input", {
    type: "range",
    "aria-label": "Time",
    oninput: () => inspector.seek(slider.valueAsNumber),
  });
  const playButton = iconButton("Play", ICONS.play, () => inspector.play(!inspector.playing));
  /** The stretch of time in sight. */
  const sight = { from: 0, length: 1 };
  let magnification = 1;

  const timeAt = (/** @type {number} */ x) =>
    sight.from + ((x - GUTTER) / (canvas.clientWidth - GUTTER)) * sight.length;
  const draw = () => {
    const [sheet, run] = [blank(canvas), inspector.state.run];
    if (sheet && run) drawRows(sheet, run, sight, scroller.scrollTop, inspector.selection);
  };

  /** Sets the zoom, with the playhead in the middle where that is possible. @param {number} times */
  function zoom(times) {
    const { start, end, step } = inspector.state.run ?? { start: 0, end: 0, step: 1 };
    const whole = end - start + step;
    magnification = clamp(times, 1, Math.max(whole / step / 8, 1));
    sight.length = whole / magnification;
    sight.from = clamp(inspector.time - sight.length / 2, start, start + whole - sight.length);
    draw();
    movePlayhead();
  }

  function movePlayhead() {
    playhead.style.left = `${GUTTER + ((inspector.time - sight.from) / sight.length) * (canvas.clientWidth - GUTTER)}px`;
    slider.valueAsNumber = inspector.time;
    clock.value = `${inspector.time.toFixed(2)} / ${seconds(inspector.state.run?.end ?? 0)}`;
  }

  /** @param {MouseEvent} event */
  function locate({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    return { x, time: timeAt(x), agent: y < RULER ? -1 : Math.floor((y - RULER + scroller.scrollTop) / ROW) };
  }

  /** @param {number} time */
  function scrub(time) {
    const { start, step } = inspector.state.run ?? { start: 0, step: 1 };
    inspector.play(false);
    inspector.seek(
      start + Math.round((clamp(time, sight.from, sight.from + sight.length - step) - start) / step) * step,
    );
  }

  filler.addEventListener("pointerdown", (event) => {
    const { x, time, agent } = locate(event);
    if (inspector.state.run?.agents[agent]) inspector.pick(agent, event.shiftKey);
    if (x < GUTTER) return;
    filler.setPointerCapture(event.pointerId);
    scrub(time);
  });
  filler.addEventListener("pointermove", (event) => {
    const [{ time, agent }, run] = [locate(event), inspector.state.run];
    if (filler.hasPointerCapture(event.pointerId)) return scrub(time);
    const track = run?.agents[agent];
    if (!run || !track) return filler.removeAttribute("title");
    const marks = track.marks.filter(([when]) => Math.abs(when - time) < sight.length / 200);
    const spans = [track.tactics, track.actions].flatMap((spans) => spansAt(run, spans, time));
    filler.title = [
      ...spans.map(([from, to, name]) => `${run.names[name]}: ${seconds(from)} to ${seconds(Math.min(to, run.end))}`),
      ...marks.map(([when, , text]) => `${seconds(when)}: ${text}`),
    ].join("\n");
  });
  scroller.addEventListener("scroll", draw);
  scroller.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(magnification * (event.deltaY < 0 ? 1.25 : 0.8));
  });
  document.addEventListener("keydown", (event) => {
    const way = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
    const typing = event.target instanceof Element && event.target.closest("input, select");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target === document.body) inspector.play(!inspector.playing);
    else if (Math.abs(way) !== 1) return;
    else if (event.shiftKey) inspector.skip(way);
    else inspector.step(way);
    event.preventDefault();
  });

  const speeds = [0.25, 1, 4, 16].map((speed) => /** @type {[string, string]} */ ([String(speed), `${speed}×`]));
  const controls = [
    iconButton("Previous decision", ICONS.previous, () => inspector.skip(-1)),
    playButton,
    iconButton("Next decision", ICONS.next, () => inspector.skip(1)),
    clock,
    slider,
    picker("Speed", speeds, "1", (speed) => (inspector.speed = Number(speed))),
    iconButton("Zoom out", ICONS.further, () => zoom(magnification / 2)),
    iconButton("Zoom in", ICONS.closer, () => zoom(magnification * 2)),
  ];
  const rows = html("div", { class: "rows" }, canvas, playhead, scroller);
  fill(footer, html("div", { class: "controls" }, controls), rows);

  new ResizeObserver(() => zoom(magnification)).observe(canvas);
  inspector.on(["state"], () => {
    const run = inspector.state.run;
    footer.hidden = !run;
    if (!run) return;
    Object.assign(slider, { min: run.start, max: run.end, step: run.step });
    filler.style.height = `${RULER + run.agents.length * ROW}px`;
    rows.style.height = `${RULER + Math.min(run.agents.length, MOST_ROWS_IN_SIGHT) * ROW}px`;
    zoom(magnification);
  });
  inspector.on(["selection"], () => {
    const top = inspector.selection[0] * ROW;
    scroller.scrollTop = clamp(scroller.scrollTop, top + ROW + RULER - scroller.clientHeight, top);
    draw();
  });
  inspector.on(["time"], () => {
    if (inspector.time < sight.from || inspector.time > sight.from + sight.length) zoom(magnification);
    else movePlayhead();
  });
  inspector.on(["status"], () => {
    playButton.title = playButton.ariaLabel = inspector.playing ? "Pause" : "Play";
    fill(playButton, icon(inspector.playing ? ICONS.pause : ICONS.play));
  });
}
