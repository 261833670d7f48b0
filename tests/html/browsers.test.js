// The HTML report in Chromium and Firefox. One file runs all the visits, so that each starts once.

import { inEachBrowser } from "./browser_visit.js";
import { fleetVisits } from "./fleet_visits.js";
import { layoutVisits } from "./layout_visits.js";
import { runVisits } from "./run_visits.js";

inEachBrowser({ ...runVisits, ...fleetVisits, ...layoutVisits });
