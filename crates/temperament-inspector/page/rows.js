// Drawing the timeline's ruler and those of its rows that are in sight.

import { ACCENT, BAD, deedColor, FAINT, GOOD, INK, LINE, PAPER, PLAIN } from "./colors.js";
import { seconds } from "./dom.js";

/** @import { Mark, Run, Span, Track } from "./types.js" */

export const GUTTER = 132;
export const RULER = 20;
export const ROW = 34;

const MARK_COLORS = { event: ACCENT, step: FAINT, instant: INK, met: GOOD, unmet: BAD };

/**
 * @param {{context: CanvasRenderingContext2D, width: number, height: number}} sheet @param {Run} run
 * @param {{from: number, length: number}} sight @param {number} scroll @param {number[]} selection
 */
export function drawRows({ context, width, height }, run, sight, scroll, selection) {
  const x = (/** @type {number} */ time) => GUTTER + ((time - sight.from) / sight.length) * (width - GUTTER);
  const last = Math.min(run.agents.length, Math.ceil((scroll + height) / ROW));
  for (let agent = Math.floor(scroll / ROW); agent < last; agent++) {
    const [track, top, side] = [run.agents[agent], RULER + agent * ROW - scroll, selection.indexOf(agent)];
    drawTrack(context, run, track, top, x, width);
    context.fillStyle = side < 0 ? PAPER : "#222838";
    context.fillRect(0, top, GUTTER - 4, ROW);
    context.fillStyle = [LINE, ACCENT, PLAIN][side + 1];
    context.fillRect(0, top + 2, 3, ROW - 4);
    context.fillStyle = INK;
    context.fillText(track.name, 12, top + 11, GUTTER - 20);
    context.fillStyle = FAINT;
    context.fillText(track.character, 12, top + 24, GUTTER - 20);
  }
  context.fillStyle = PAPER;
  context.fillRect(0, 0, width, RULER);
  const rough = (sight.length / (width - GUTTER)) * 70;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  for (let tick = Math.ceil(sight.from / gap); tick * gap <= sight.from + sight.length; tick++) {
    context.fillStyle = LINE;
    context.fillRect(x(tick * gap), 3, 1, RULER - 3);
    context.fillStyle = FAINT;
    if (x(tick * gap) + 40 < width) context.fillText(seconds(tick * gap), x(tick * gap) + 5, 9);
  }
  drawMarks(context, run.marks, RULER - 7, x);
}

/**
 * @param {CanvasRenderingContext2D} context @param {Run} run @param {Track} track @param {number} top
 * @param {(time: number) => number} x @param {number} width
 */
function drawTrack(context, run, track, top, x, width) {
  /** @param {Span} span @param {number} y @param {number} height @param {string} color @param {string} ink */
  const bar = ([from, to, name], y, height, color, ink) => {
    const [left, right] = [Math.max(x(from), GUTTER), Math.min(x(to > from ? to : from + run.step), width)];
    if (right <= left) return;
    context.fillStyle = color;
    if (right - left < 4) return context.fillRect(left, y, Math.max(right - left, 1), height);
    context.beginPath();
    context.roundRect(left, y, right - left - 1, height, 3);
    context.fill();
    context.fillStyle = ink;
    context.fillText(fitted(context, run.names[name], right - left - 7), left + 4, y + height / 2 + 0.5);
  };
  const colorOf = (/** @type {Span} */ span) => deedColor(run.names[span[2]]);
  // A tactic inside another is drawn over it, a little lower.
  for (const span of track.tactics.toSorted((a, b) => a[3] - b[3])) {
    const inset = Math.min(span[3], 2) * 3;
    bar(span, top + 4 + inset, 15 - inset, colorOf(span), PAPER);
  }
  for (const span of track.actions) {
    if (track.tactics.length > 0) bar(span, top + 20, 12, "#2c3345", "#b9c1d2");
    else bar(span, top + 8, 20, colorOf(span), PAPER);
  }
  drawMarks(context, track.marks, top, x);
}

/** @param {CanvasRenderingContext2D} context @param {Mark[]} marks @param {number} top @param {(time: number) => number} x */
function drawMarks(context, marks, top, x) {
  for (const [time, kind] of marks.toSorted((a, b) => Number(a[1] === "unmet") - Number(b[1] === "unmet"))) {
    const [at, size] = [x(time), kind === "unmet" || kind === "event" ? 5 : 3.5];
    if (at < GUTTER || at > context.canvas.clientWidth) continue;
    context.beginPath();
    for (const [across, down] of [
      [-size, 0],
      [size, 0],
      [0, size * 1.5],
    ])
      context.lineTo(at + across, top + 1 + down);
    context.closePath();
    Object.assign(context, { fillStyle: MARK_COLORS[kind], strokeStyle: PAPER, lineWidth: 2 });
    context.stroke();
    context.fill();
  }
}

/** As much of a name as there is room for, or nothing if that is too little to read. @param {CanvasRenderingContext2D} context @param {string} name @param {number} room */
function fitted(context, name, room) {
  const length = room < 20 ? Infinity : context.measureText(name).width;
  if (length <= room) return name;
  const kept = Math.floor(((room - 8) / length) * name.length);
  return kept >= 2 ? `${name.slice(0, kept)}…` : "";
}
