// What `gclog why` says of the whole run: which causes made stops longer than usual.

import { html } from "../base/dom.js";
import { formatMs } from "../base/figure_text.js";
import { bar, card, placeLink, prose } from "../base/widgets.js";

/** @import { Run } from "../report_types.js" */
/** @import { Guide } from "./evidence_guide.js" */

const CAUSES_IN_FULL = 3;

/**
 * @param {Run} run
 * @param {Guide} guide
 */
export function whyCard({ why: { summary, caveat, causes } }, guide) {
  if (causes.length === 0) return null;
  const items = causes.map((cause, i) => {
    const title = cause.title[0].toUpperCase() + cause.title.slice(1);
    return html(
      "li",
      html(
        "details",
        { open: i < CAUSES_IN_FULL ? "" : null },
        html(
          "summary",
          html("h3", title),
          bar(cause.lost_ms / causes[0].lost_ms),
          html("span", formatMs(cause.lost_ms)),
        ),
        html(
          "p",
          prose(cause.evidence),
          " ",
          placeLink(cause, guide.to({ ...cause, text: title }, "pauses")),
        ),
        cause.advice && html("p.advice", prose(cause.advice)),
      ),
    );
  });
  return card(
    "Why it stopped for longer than usual",
    html("p", prose(summary)),
    html("ul.losses", items),
    caveat && html("p.cause", prose(caveat)),
  );
}
