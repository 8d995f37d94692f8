// Starts the page.

import { fill, hint, part } from "./dom.js";
import { mountFaults, mountHeader } from "./header.js";
import { Inspector } from "./inspector.js";
import { mountPanes } from "./panes.js";
import { report } from "./report.js";
import { server } from "./server.js";
import { mountTimeline } from "./timeline.js";

const packed = document.getElementById("report")?.textContent;
const source = packed ? report(JSON.parse(packed)) : server;
const state = await source.state(0).catch((error) => fill(part("panes"), hint(error.message)));
if (state) {
  const inspector = new Inspector(source, state);
  mountHeader(part("header"), inspector);
  mountFaults(part("faults"), inspector);
  mountPanes(part("panes"), inspector);
  mountTimeline(part("timeline"), inspector);
}
