import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Crowd, Definitions, Replay, TemperamentError } from "temperament-wasm";
import { PACKAGE } from "../build/paths.js";
import { Calls } from "../js/calls.js";
import { crowdOf, folderFor, refuses, run } from "./common.js";

const PROJECT = `(
  emotions: {"fear": ()}, actions: {"nap": ()}, maps: {"yard": (rows: [".."])},
  characters: {"cat": (brain: Do("nap"))},
)`;

const node = (...words) => spawnSync(process.execPath, words, { cwd: PACKAGE, encoding: "utf8" });

/** What a script prints in a process of its own. */
function printedBy(script, ...flags) {
  const imports = `import { Crowd, Definitions, init } from "temperament-wasm";
    const codeOf = async (call) => { try { await call(); return "ok"; } catch (error) { return error.code; } };`;
  const { stdout, stderr } = node(...flags, "--input-type=module", "--eval", imports + script);
  assert.equal(stderr, "");
  return stdout.trim().split("\n");
}

test("a refused call has a code and a reason, and changes nothing", () => {
  const crowd = crowdOf(PROJECT);
  const cat = crowd.spawn("cat");
  const before = crowd.save();
  refuses(() => crowd.spawn("cta"), "unknown_name", /did you mean `cat`/);
  refuses(() => crowd.remove(cat + 1), "stale_agent", /not in this crowd/);
  refuses(() => crowd.getField(9, "position"), "unknown_entity", /entity 9/);
  refuses(() => crowd.set(cat, "fear", "much"), "wrong_type", /`fear` takes a number/);
  refuses(() => crowd.set(cat, "fear", NaN), "invalid", /`value` takes only finite numbers/);
  refuses(() => crowd.set(cat, "fear"), "invalid", /`value` is missing/);
  refuses(() => crowd.setPosition(cat, { x: 1, y: 2 }), "invalid", /expected \[x, y\]/);
  refuses(() => crowd.tick(-1), "invalid", /seconds/);
  refuses(() => crowd.grid(3), "invalid", /expected a string$/);
  refuses(() => crowd.restore(before.subarray(0, 30)), "save", /cut short/);
  refuses(() => crowd.insertAgent(before), "save", /`saved`/);
  refuses(() => crowd.reload(crowd), "invalid", /Definitions/);
  refuses(() => new Replay(before), "save", /recording/);
  refuses(() => new Crowd(Definitions.fromText("()"), 0.5), "invalid", /seed/);
  refuses(() => new Definitions({}), "invalid", /at least one file/);
  assert.deepEqual(crowd.save(), before);
});

test("no method panics or throws another kind of error, whatever it is given", () => {
  const loop = [];
  loop.push(loop);
  const junk = [
    undefined,
    null,
    -1,
    0.5,
    1e300,
    2n ** 70n,
    "",
    "\ud800",
    [],
    [[]],
    [1e39, 0],
    {},
    loop,
    Symbol(),
    () => 1,
    new Uint8Array(3),
  ];
  const methods = [Calls, Crowd].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype));
  const definitions = Definitions.fromText(PROJECT);
  let refusals = 0;
  for (const method of methods.filter((name) => name !== "constructor")) {
    const crowd = new Crowd(definitions);
    const cat = crowd.spawn("cat");
    for (const first of [[], [cat], [cat, "fear"], ["yard"]]) {
      for (const value of junk) {
        try {
          crowd[method](...first, value, value, value, value, value);
        } catch (error) {
          assert.ok(error instanceof TemperamentError && error.code !== "panic", `${method}: ${error.stack}`);
          refusals++;
        }
      }
    }
    crowd.free();
  }
  assert.ok(refusals > 1000);
});

test("a project's faults have their places", () => {
  const text = `(\n  /* é */ trait: {})`;
  assert.throws(
    () => Definitions.fromText(text),
    ({ code, faults: [{ severity, path, line, column, bytes, help }] }) => {
      assert.deepEqual([code, severity, path, line, column], ["project", "error", "project.ron", 2, 11]);
      assert.equal(Buffer.from(text).toString("utf8", ...bytes), "trait");
      return help.includes("`traits`");
    },
  );
});

test("nesting at any depth is loaded or refused, within the stack", () => {
  const nested = (open, core, close, depth) => open.repeat(depth) + core + close.repeat(depth);
  const codes = new Set();
  for (const depth of [10, 30, 60, 120, 250, 500, 100_000]) {
    const tree = `(characters: {"cat": (brain: ${nested("Sequence([", "Wait(1)", "])", depth)})})`;
    const formula = `(characters: {"cat": (brain: Wait("${nested("abs(1 + ", "time", ")", depth)}"))})`;
    for (const project of [tree, formula]) {
      try {
        const crowd = crowdOf(project);
        crowd.explain(crowd.spawn("cat"));
        run(crowd, 0.2);
        codes.add("ok");
      } catch (error) {
        codes.add(error.code);
      }
    }
  }
  assert.deepEqual([...codes], ["ok", "project"]);
});

test("a freed object is refused, and a crowd outlives its definitions", () => {
  const definitions = Definitions.fromText(PROJECT);
  const crowd = new Proxy(new Crowd(definitions), {});
  definitions.free();
  definitions.free();
  refuses(() => definitions.names(), "freed", /freed/);
  assert.equal(crowd.characterOf(crowd.spawn("cat")), "cat");
  crowd.free();
  refuses(() => crowd.think(), "freed", /freed/);
});

test("`init` is asked for, and can be tried again", () => {
  const script = `for (const call of [() => Definitions.fromText("()"), () => init("missing.wasm"), () => init(new Uint8Array(9)), init])
    console.log(await codeOf(call));`;
  assert.deepEqual(printedBy(script), ["module", "module", "module", "ok"]);
});

const FILL = `await init();
  const field = { shape: { grid: { width: 1024, height: 1024, blocked: [] } } };
  const fresh = () => new Crowd(Definitions.fromText("()"));`;
const LITTLE_MEMORY = "--wasm-max-mem-pages=1000";

test("after memory has run out, old objects are refused and `init` lets new ones work", () => {
  const script = `${FILL} const crowd = fresh();
    const fill = () => { for (let map = 0; map < 100; map++) crowd.addMap("map" + map, field); };
    for (const call of [fill, fresh, () => crowd.free(), init, () => crowd.think(), () => fresh().think()]) console.log(await codeOf(call));`;
  assert.deepEqual(printedBy(script, LITTLE_MEMORY), ["panic", "module", "ok", "ok", "freed", "ok"]);
});

test("garbage collection gives memory back", () => {
  const script = `${FILL}
    console.log(await codeOf(async () => {
      for (let round = 0; round < 100; round++) {
        fresh().addMap("map", field);
        gc();
        await new Promise((resolve) => setTimeout(resolve));
      }
    }));`;
  assert.deepEqual(printedBy(script, LITTLE_MEMORY, "--expose-gc"), ["ok"]);
});

test("the check of recordings fails on an empty folder and on other bytes", (context) => {
  const folder = folderFor(context);
  const check = () => node("examples/replay.js", folder);
  assert.match(check().stderr, /no recordings/);

  const crowd = crowdOf(PROJECT);
  crowd.startRecording();
  crowd.spawn("cat");
  run(crowd, 1);
  writeFileSync(join(folder, "nap.recording"), crowd.stopRecording());
  writeFileSync(join(folder, "nap.save"), crowd.save());
  assert.equal(check().status, 0);
  crowd.advance(1);
  writeFileSync(join(folder, "nap.save"), crowd.save());
  const { status, stderr } = check();
  assert.deepEqual([status, stderr], [1, "nap.recording: its last save has other bytes\n"]);
});

test("a number that has lost its last digits is refused as an id, and taken as a float", () => {
  const crowd = crowdOf(`(blackboard: {"far": Number(0), "foe": Entity}, characters: {"cat": ()})`);
  const cat = crowd.spawn("cat");
  refuses(() => crowd.addEntity(2 ** 60, "rat"), "invalid", /`id`/);
  crowd.addEntity(Number.MAX_SAFE_INTEGER, "rat");
  crowd.addEntity(2n ** 53n, "bat");
  assert.deepEqual(crowd.entities(), [Number.MAX_SAFE_INTEGER, 2n ** 53n]);
  refuses(() => crowd.set(cat, "foe", { entity: 2 ** 53 + 1 }), "invalid", /`value`/);
  crowd.set(cat, "far", -1e18);
  assert.equal(crowd.get(cat, "far"), -1e18);
});

test("an object that hides its contents does not pass for an empty one", () => {
  const crowd = crowdOf(PROJECT);
  crowd.configure({ y_is_up: true });
  refuses(() => crowd.configure(new Map([["sleep", false]])), "invalid", /`settings`.*Map/);
  refuses(() => crowd.configure(Promise.resolve({ sleep: false })), "invalid", /Promise/);
  refuses(() => crowd.setDetailByDistance([], new DataView(new ArrayBuffer(8))), "invalid", /DataView/);
  assert.equal(crowd.settings().y_is_up, true);
});

test("text that was cut inside an emoji is taken", () => {
  const crowd = crowdOf(PROJECT);
  crowd.addEntity(1, "😀😀".slice(0, 3));
  assert.equal(crowd.entityName(1), "😀\ufffd");
});
