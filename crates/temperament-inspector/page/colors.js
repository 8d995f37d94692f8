// One color for each tactic and emotion, the same in every view.

export const INK = "#e8ebf2";
export const FAINT = "#939cb0";
export const LINE = "#2a3040";
export const PAPER = "#171b24";
export const FLOOR = "#262c3b";
export const WALL = "#0e1118";
export const ACCENT = "#ffc857";
export const GOOD = "#62d394";
export const BAD = "#ff7a7a";
export const PLAIN = "#7fa6e8";
export const NEED = "#f0a868";
export const SIGHT = "#8fd3ff";
export const NOTICED = "#ff9447";
export const UNSEEN = FAINT;
export const HEARING = "#ff9de2";

/** From a dark violet for the worst to a light green for the best. @param {number} share */
export function scoreColor(share) {
  return `hsl(${Math.round(270 - 170 * share)} 75% ${Math.round(52 + 16 * share)}%)`;
}

const PALETTE = "#6cb2ff #ff9a6b #62d3a4 #c79bff #f5d061 #ff86b1 #5fd4e4 #b2d66b #e0a87c #98a2ff #f08080 #9fc4b7".split(
  " ",
);

/** Plutchik's emotions in the order of his wheel, clockwise from the top, in his colors. */
export const WHEEL = new Map([
  ["joy", "#f7d94c"],
  ["trust", "#a5dc62"],
  ["fear", "#3fbf86"],
  ["surprise", "#4cc9e8"],
  ["sadness", "#6c8cff"],
  ["disgust", "#c583f0"],
  ["anger", "#ff6b6b"],
  ["anticipation", "#ffa552"],
]);

/** Colors are handed out on first sight and kept, so a rerun does not repaint a tactic. @param {string[]} palette */
function dealer(palette) {
  /** @type {Map<string, string>} */
  const dealt = new Map();
  return (/** @type {string} */ name) => {
    const color = dealt.get(name) ?? palette[dealt.size % palette.length];
    dealt.set(name, color);
    return color;
  };
}

export const deedColor = dealer(PALETTE);
const otherEmotion = dealer(["#ff8f6b", "#6cb2ff", "#f0a6d8", "#d9c9a3", "#8fe3d0", "#b9b2ff"]);

/** @param {string} name */
export function emotionColor(name) {
  return WHEEL.get(name) ?? otherEmotion(name);
}
