import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, Definitions, Replay } from "temperament-wasm";
import { camelCase } from "../build/typescript.js";
import { request } from "../js/handles.js";
import { crowdOf, refuses, run } from "./common.js";

const CLERK = `(
  emotions: {"fear": ()},
  states: {"scared": "fear > 0.5"},
  blackboard: {"note": Text(""), "friend": Entity, "home": Position},
  events: {"alarm": (emotions: {"fear": 0.8})},
  actions: {"hide": (), "work": ()},
  characters: {"clerk": (brain: ReactiveFallback([When(test: "fear > 0.5", node: Do("hide")), Do("work")]))},
)`;

const started = (commands) => commands.filter(({ kind }) => kind === "start");

test("every call of the module's table is a method that passes all its parameters", () => {
  const crowd = crowdOf("()");
  const calls = Object.entries(request(crowd, "calls", {}));
  assert.ok(calls.length > 100);
  for (const [call, parameters] of calls) {
    const passed = String(crowd[camelCase(call)]).match(/request\(this, "(\w+)", \{([^}]*)\}/);
    assert.deepEqual([passed[1], passed[2].match(/(?<!: )\b\w+/g) ?? []], [call, parameters]);
  }
});

test("an event stops one action and starts another, after its notices", () => {
  const crowd = crowdOf(CLERK);
  const agent = crowd.spawn("clerk");
  crowd.watchThreshold(agent, "fear", 0.5);
  crowd.think();
  const [{ ticket }] = started(crowd.takeCommands());
  crowd.notify(agent, "alarm");
  crowd.think();
  const commands = crowd.takeCommands();
  const of = (kind) => commands.find((command) => command.kind === kind);
  assert.deepEqual(of("state"), { agent, kind: "state", state: "scared", previous: null });
  assert.deepEqual(of("crossed"), { agent, kind: "crossed", key: "fear", threshold: 0.5, value: 0.8, rising: true });
  assert.deepEqual(of("stop"), { agent, kind: "stop", action: "work", ticket, reason: "preempted" });
  assert.deepEqual(of("start"), { agent, kind: "start", ...crowd.runningActions(agent)[0] });
  assert.equal(of("start").action, "hide");
});

test("values, groups and settings come back as they went in", () => {
  const crowd = crowdOf(CLERK);
  const [one, other] = [crowd.spawn("clerk"), crowd.spawn("clerk")];
  crowd.addEntity(2n ** 63n + 1n, "far");
  const values = [
    ["note", 'é"\\😀,12345678901234567890'],
    ["friend", { entity: 2n ** 63n + 1n }],
    ["friend", null],
    ["home", [0.1, -2, 1e20]],
  ];
  for (const [key, value] of values) {
    crowd.set(one, key, value);
    assert.deepEqual(crowd.get(one, key), value);
  }

  crowd.join(one, "night shift");
  crowd.join(other, crowd.groupOf(one));
  crowd.setLeader(other, true);
  assert.equal(crowd.leaderOf("night shift"), other);

  const settings = { ...crowd.settings(), sleep: false };
  crowd.configure(settings);
  assert.deepEqual(crowd.settings(), settings);
  assert.equal(settings.thinks_per_tick, 2n ** 64n - 1n);
});

test("an agent walks round the corner of a mesh that the game adds", () => {
  const crowd = crowdOf(`(blackboard: {"goal": Position}, characters: {"rover": (brain: Travel("goal"))})`);
  const ground = [
    [0, 0],
    [4, 0],
    [4, 1],
    [0, 1],
    [5, 0],
    [5, 1],
    [5, 5],
    [4, 5],
  ];
  const mesh = {
    vertices: ground.map(([x, z]) => [x, 0, z]),
    polygons: [
      [0, 1, 2, 3],
      [1, 4, 5, 2],
      [2, 5, 6, 7],
    ],
  };
  const rover = crowd.spawn("rover");
  assert.equal(crowd.addMap("bend", { shape: { mesh }, axes: ["X", "Z"] }), "bend");
  crowd.setMap(rover, "bend");
  crowd.setPosition(rover, new Float32Array([0.5, 0, 0.5]));
  crowd.set(rover, "goal", [4.5, 0, 4.5]);
  assert.deepEqual(started(run(crowd, 0.1))[0].route, [
    [0.5, 0, 0.5],
    [4, 0, 1],
    [4.5, 0, 4.5],
  ]);
});

test("a grid shows its changes", () => {
  const crowd = crowdOf(`(maps: {"hall": (rows: [".@"], layers: {"light": Digits(["90"])})})`);
  crowd.setOpen("hall", [1, 0], true);
  crowd.setLayer("hall", "light", new Float32Array([0.5, 0.25]));
  assert.deepEqual(crowd.grid("hall"), { width: 2, height: 1, open: [true, true], layers: [["light", [0.5, 0.25]]] });
});

test("an agent uses an object", () => {
  const crowd = crowdOf(`(
    actions: {"sleep": ()},
    objects: {"bed": {"lie_down": (node: Do("sleep"))}},
    characters: {"guest": (brain: Choose(objects: true))},
  )`);
  crowd.spawn("guest");
  crowd.addEntity(5, "cot");
  assert.deepEqual(started(run(crowd, 1)), []);
  crowd.setObject(5, "bed");
  const [{ action, target }] = started(run(crowd, 1));
  assert.deepEqual([action, target], ["sleep", 5]);
});

test("two agents play an interaction", () => {
  const crowd = crowdOf(`(
    world_blackboard: {"people": Entities},
    actions: {"speak": (), "listen": ()},
    interactions: {"chat": (targets: "world.people", parts: [(Do("speak"), Do("listen"))])},
    characters: {"villager": (brain: Choose(tactics: ["chat"]))},
  )`);
  for (const entity of [1, 2]) crowd.identify(crowd.spawn("villager"), entity);
  for (const agent of crowd.agents()) crowd.setPosition(agent, [0, 0]);
  crowd.setWorld("world.people", { entities: [1, 2] });
  const parts = started(run(crowd, 3))
    .filter(({ action }) => action !== "travel")
    .slice(0, 2);
  assert.deepEqual(parts.map(({ action }) => action).sort(), ["listen", "speak"]);
  for (const { agent, target } of parts) assert.equal(target, 3 - crowd.entityOf(agent));
});

test("a save and an extracted agent carry on in another crowd", () => {
  const crowd = crowdOf(CLERK);
  const clerk = crowd.spawn("clerk");
  crowd.notify(clerk, "alarm");
  const [loaded, other] = [crowdOf(CLERK), crowdOf(CLERK)];
  assert.deepEqual(loaded.restore(crowd.save().buffer), []);
  const [moved, mismatches] = other.insertAgent(loaded.extractAgent(clerk));
  assert.deepEqual([other.number(moved, "fear"), mismatches, loaded.len()], [0.8, [], 0]);
  loaded.restore(crowd.save());
  assert.deepEqual(run(loaded, 2), run(crowd, 2));
});

test("a reload says what no longer fits, and stops an action that is gone", () => {
  const crowd = crowdOf(CLERK);
  crowd.spawn("clerk");
  crowd.think();
  crowd.takeCommands();
  assert.match(crowd.reload(Definitions.fromText(`(characters: {"clerk": ()})`)).join(), /`note` is no longer defined/);
  assert.deepEqual(
    run(crowd, 0.1).map(({ kind, action, reason }) => [kind, action, reason]),
    [["stop", null, "removed"]],
  );
});

test("a replay gives the recorded commands, and diverges under another project", () => {
  const crowd = new Crowd(Definitions.fromText(CLERK), 2n ** 64n - 1n);
  refuses(() => crowd.stopRecording(), "invalid", /nothing is being recorded/);
  crowd.startRecording();
  crowd.notify(crowd.spawn("clerk"), "alarm");
  const commands = run(crowd, 0.1);
  const recording = crowd.stopRecording();

  const replay = new Replay(recording);
  assert.equal(replay.ticksLeft(), 1);
  assert.deepEqual(replay.tick(), { commands, divergence: null, done: false });
  assert.equal(replay.tick().done, true);
  assert.deepEqual(replay.save(), crowd.save());
  const calmer = Definitions.fromText(CLERK.replace("0.8", "0.1"));
  assert.match(new Replay(recording, calmer).tick().divergence, /tick 0.* differs/);
});

test("the agent of a squad's order is the usual number", () => {
  const crowd = crowdOf(`(
    roles: {"watch": (node: Wait(9))},
    squads: {"pack": (brain: Assign([(role: "watch", count: 1)]))},
    characters: {"wolf": (squad: "pack", brain: Choose(roles: true))},
  )`);
  crowd.remove(crowd.spawn("wolf"));
  const wolf = crowd.spawn("wolf");
  crowd.join(wolf, "north");
  run(crowd, 1);
  assert.equal(crowd.explain(wolf).squad.orders[0].agent, wolf);
});
