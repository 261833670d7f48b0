// What a run is called among others, and the address that leads to it.

import { html } from "../base/dom.js";

/** @import { Report, Run } from "../report_types.js" */

export const OVERVIEW_ADDRESS = "#all";

/**
 * The ends of some paths: as many steps of each as it takes to tell them all apart.
 * @param {string[]} paths
 */
export function distinctEnds(paths) {
  const wanted = new Set(paths).size;
  for (let depth = 1; ; depth++) {
    const ends = paths.map((path) => path.split("/").slice(-depth).join("/"));
    if (new Set(ends).size === wanted) return ends;
  }
}

export class RunLinks {
  #runs;
  #names;
  #services;

  /** @param {Report} report */
  constructor({ runs, changes }) {
    this.#runs = runs;
    this.#names = distinctEnds(runs.map(({ name }) => name));
    this.#services = distinctEnds(runs.map(({ service, name }) => service ?? name));
    // A key comes from the log alone, so a link to it holds in a page made of more logs.
    this.addresses = changes ? ["#a", "#b"] : runs.map(({ key }) => `#run-${key}`);
    // Two JVMs may have logged the same, to the byte.
    this.addresses = this.addresses.map((address, i, all) =>
      all.indexOf(address) === all.lastIndexOf(address)
        ? address
        : `${address}-${encodeURIComponent(runs[i].name)}-${runs[i].id}`,
    );
  }

  /** @param {Run} run */
  nameOf(run) {
    return this.#names[this.#runs.indexOf(run)];
  }

  /** @param {Run} run */
  serviceOf(run) {
    return this.#services[this.#runs.indexOf(run)];
  }

  /** @param {Run} run */
  addressOf(run) {
    return this.addresses[this.#runs.indexOf(run)];
  }

  /**
   * @param {string} address
   * @returns {Run | undefined}
   */
  runAt(address) {
    return this.#runs[this.addresses.indexOf(address)];
  }

  /** @param {Run} run */
  linkTo(run) {
    return html("a.run", { href: this.addressOf(run), title: run.name }, this.nameOf(run));
  }
}
