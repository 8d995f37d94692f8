// Times the page on a ten-minute run of 200 agents: `TEMPERAMENT_BIN=path/to/temperament npm run measure`.

import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect, LAPTOP, launch, temperament } from "./harness.js";

const [AGENTS, SECONDS] = [200, 600];
const names = Array.from({ length: AGENTS }, (_, index) => `guard${index}`);
const agents = names.map(
  (name, index) => `"${name}": (character: "guard", map: "yard", at: (${index % 40}, ${index % 29}))`,
);
const screams = names.flatMap((name, index) =>
  Array.from({ length: 10 }, (_, minute) => `(${minute * 60 + (index % 60)}, Event("${name}", "scream"))`),
);
const project = `(
  include: ["std/ocean", "std/plutchik"],
  matrix: {"caution": (by: {"neuroticism": 0.8, "fear": 0.3})},
  events: {"scream": (emotions: {"fear": 0.9, "surprise": 0.7})},
  actions: {"look": (), "cower": ()},
  maps: {"yard": (rows: ${JSON.stringify(Array(30).fill(".".repeat(40)))}, places: {"gate": (2, 2), "well": (36, 26)})},
  tactics: {
    "patrol": (weight: "conscientiousness", node: Sequence([Travel("gate"), Do("look"), Travel("well"), Do("look")])),
    "hide": (weight: "2 * caution", consider: [(input: "fear", curve: Logistic())], node: Do("cower")),
  },
  characters: {"guard": (brain: Choose(tactics: ["patrol", "hide"]))},
  scenarios: {"night": (length: ${SECONDS}, agents: {${agents}}, script: [${screams}])},
)`;

/** @param {string} label @param {() => unknown} job */
async function time(label, job) {
  const started = performance.now();
  await job();
  console.log(`${label}: ${Math.round(performance.now() - started)} ms`);
}

/** Runs in the page. Gives the milliseconds from each move of the playhead until its tick is on show. @param {number[]} times */
async function scrubThrough(times) {
  const [slider, panes] = [document.querySelector("input"), document.getElementById("panes")];
  const waits = [];
  for (const time of times) {
    const started = performance.now();
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      if (panes) observer.observe(panes, { childList: true, subtree: true });
      Object.assign(slider ?? {}, { valueAsNumber: time });
      slider?.dispatchEvent(new Event("input"));
    });
    await new Promise(requestAnimationFrame);
    waits.push(Math.round(performance.now() - started));
  }
  return waits.sort((a, b) => a - b);
}

const folder = await mkdtemp(join(tmpdir(), "temperament-"));
const [file, report, browser] = [join(folder, "yard.ron"), join(folder, "yard.html"), await launch()];
await writeFile(file, project);
const page = await browser.newPage({ viewport: LAPTOP });
const started = performance.now();
const { address, stop } = await inspect(file);
try {
  await page.goto(address);
  await page.locator(".doing").waitFor();
  console.log(`open: ${Math.round(performance.now() - started)} ms`);
  for (const [label, gap] of Object.entries({ "next tick": 0.1, jump: 237.7 })) {
    const times = Array.from({ length: 100 }, (_, move) => (300 + move * gap) % SECONDS);
    const waits = await page.evaluate(scrubThrough, times);
    console.log(`${label}: median ${waits[50]} ms, 95th percentile ${waits[95]} ms`);
  }
  await page.getByRole("tab", { name: "Tune" }).click();
  await time("rerun", async () => {
    await page.getByLabel("guard: traits › neuroticism", { exact: true }).fill("0.9");
    await page.getByText("1 unsaved").waitFor();
  });
  await time("run --report", () => temperament("run", file, "--json", "--report", report));
  console.log(`report: ${((await stat(report)).size / 1e6).toFixed(1)} MB`);
} finally {
  stop();
  await browser.close();
  await rm(folder, { recursive: true });
}
