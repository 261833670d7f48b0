// Reads the report, and shows the view that the address names: "#run-2", or else the first.

function colophonOf({ version, input }) {
  const lines =
    input &&
    `${counted(input.lines, "line")} in ${counted(input.files, "file")}, ${formatCount(input.unrecognized_lines)} not recognized.`;
  return present([
    lines,
    `Made by gclog${version ? ` ${version}` : ""}.`,
    "This page loads nothing and sends nothing.",
  ]).join(" ");
}

function overviewFor({ changes, runs }) {
  if (changes) return { name: "Comparison", view: comparisonView };
  return runs.length > 0
    ? { name: "All runs", view: fleetView }
    : { name: "Class histograms", view: classesView };
}

class Page {
  #report = JSON.parse(document.getElementById("report").textContent);
  #view = null;

  constructor() {
    document.getElementById("colophon").textContent = colophonOf(this.#report);
    const themeButton = document.getElementById("theme");
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    themeButton.addEventListener("click", () => this.#setTheme(themeButton.ariaPressed !== "true"));
    prefersDark.addEventListener("change", () => this.#setTheme(prefersDark.matches));
    addEventListener("hashchange", () => {
      this.#show();
      document.getElementById("view").focus();
      scrollTo(0, 0);
    });
    this.#setTheme(prefersDark.matches);
    this.#show();
  }

  #setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    document.getElementById("theme").setAttribute("aria-pressed", dark);
    this.#view?.board?.draw();
  }

  #show() {
    const report = this.#report;
    const several = report.runs.length > 1;
    const run = report.runs[several ? location.hash.replace("#run-", "") - 1 : 0];
    const overview = overviewFor(report);
    this.#view?.board?.destroy();
    this.#view = run ? runView(run, report, document.body.dataset.command) : overview.view(report);
    const trail = [
      run && several && html("a", { href: "#" }, overview.name),
      html("span", run ? baseName(run.name) : overview.name),
    ];
    document.title = `${this.#view.title} · gclog`;
    document.getElementById("trail").replaceChildren(...present(trail));
    document.getElementById("view").replaceChildren(...present(this.#view.content));
    this.#view.board?.draw();
  }
}

document.addEventListener("DOMContentLoaded", () => new Page());
