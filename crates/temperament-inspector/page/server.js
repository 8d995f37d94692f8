// Data from the inspector's server. The page's own address holds the token, so relative requests carry it.

/** @param {string} name @param {object} request */
async function call(name, request) {
  const sent = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(`api/${name}`, sent).catch(() => {
    throw new Error("The inspector has stopped. Start it again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {import("./types.js").Source} */
export const server = {
  state: (known) => call("state", { known }),
  frame: (time, agents) => call("frame", { time, agents }),
  history: (agent) => call("history", { agent }),
  whyNot: (time, agent, tactic) => call("why-not", { time, agent, tactic }),
  tune: (scenario, edits) => call("tune", { scenario, edits }),
  save: (files) => call("save", { files }),
};
