// Plutchik's wheel. Each petal fills from the middle as its emotion grows.

import { WHEEL } from "./colors.js";
import { numberOf, short, svg } from "./dom.js";

const RADIUS = 58;

/** A wedge that points up. @param {number} length */
function petal(length) {
  const [x, y] = [Math.sin(0.36) * length, -Math.cos(0.36) * length];
  return `M0 0 L${-x} ${y} A${length} ${length} 0 0 1 ${x} ${y}Z`;
}

/** Nothing, for a project with fewer than half of the wheel's emotions. @param {import("./types.js").NamedValue[]} emotions */
export function wheelView(emotions) {
  if (emotions.filter(({ name }) => WHEEL.has(name)).length < WHEEL.size / 2) return null;
  const petals = [...WHEEL].map(([name, color], index) => {
    const reading = emotions.find((emotion) => emotion.name === name);
    const level = reading ? numberOf(reading) : 0;
    const [angle, transform] = [(index * Math.PI) / 4, `rotate(${index * 45})`];
    const [x, y] = [Math.sin(angle) * (RADIUS + 5), -Math.cos(angle) * (RADIUS + 9) + 3];
    const anchor = index % 4 === 0 ? "middle" : index < 4 ? "start" : "end";
    return svg(
      "g",
      {},
      svg("title", {}, `${name} ${short(level)}`),
      svg("path", { d: petal(RADIUS), transform, fill: color, opacity: 0.14 }),
      // By area, so that a mild feeling can still be seen.
      level > 0 && svg("path", { d: petal(RADIUS * Math.sqrt(level)), transform, fill: color }),
      svg("text", { x, y, "text-anchor": anchor, class: level >= 0.05 ? "felt" : undefined }, name),
    );
  });
  const rings = [1 / 3, 2 / 3].map((level) => svg("circle", { r: RADIUS * Math.sqrt(level) }));
  return svg(
    "svg",
    { class: "wheel", viewBox: "-104 -76 208 152", role: "img", "aria-label": "Plutchik's wheel" },
    petals,
    rings,
  );
}
