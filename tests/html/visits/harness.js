// Joined to a page ahead of one visit. A visit works the page as a reader does, through the DOM.

const problems = [];
addEventListener("error", ({ message }) => problems.push(message));
addEventListener("securitypolicyviolation", ({ blockedURI }) =>
  problems.push(`loads ${blockedURI}`),
);

const report = JSON.parse(document.getElementById("report").textContent);
const all = (selector) => [...document.querySelectorAll(selector)];
const settled = () => new Promise((resolve) => setTimeout(resolve, 20));

function one(selector) {
  const [element] = all(selector);
  if (!element) throw new Error(`no ${selector}`);
  return element;
}

function expect(holds, claim) {
  if (!holds) problems.push(`not so: ${claim}`);
}

function expectEqual(got, want) {
  expect(
    JSON.stringify(got) === JSON.stringify(want),
    `${JSON.stringify(got)} is ${JSON.stringify(want)}`,
  );
}

function expectText(selector, part) {
  const text = one(selector).textContent.replaceAll("\u00a0", " ");
  expect(text.includes(part), `"${part}" is in ${selector}: "${text}"`);
}

/** No unknown figure has slipped through as a word of JavaScript. */
function expectWellFormed() {
  const [slip] = one("main").innerHTML.match(/.{0,60}\b(NaN|undefined|null|Infinity)\b/) ?? [];
  expect(!slip, `the view is free of "${slip}"`);
  expect(document.documentElement.scrollWidth <= innerWidth, "the page fits the window");
}

function click(label, selector = "button") {
  all(selector)
    .find(({ textContent }) => textContent === label)
    .click();
}

function press(chart, key, shiftKey = false) {
  one(`#chart-${chart} .plot`).dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey }));
}

/** `across` and `down` are shares of the chart's area. */
function point(chart, type, across, down = 0.5) {
  const overlay = one(`#chart-${chart} .overlay`);
  const { left, top, width, height } = overlay.getBoundingClientRect();
  const where = { clientX: left + across * width, clientY: top + down * height };
  overlay.dispatchEvent(new PointerEvent(type, { ...where, pointerId: 1, pointerType: "mouse" }));
}

function shownRange() {
  const { from, to } = one(".range").dataset;
  return { from: Number(from), to: Number(to), width: to - from };
}

function chartTitles() {
  return all(".chart h3").map(({ textContent }) => textContent);
}

/** How many pixels of a chart are close to one of the theme's colours. */
function pixelsIn(chart, color) {
  const hex = getComputedStyle(document.body).getPropertyValue(`--${color}`).trim();
  const wanted = hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const canvas = one(`#chart-${chart} canvas`);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    count += data[at + 3] > 128 && wanted.every((level, i) => Math.abs(data[at + i] - level) < 6);
  return count;
}

async function go(link) {
  const arrived = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  link.click();
  await arrived;
  await settled();
}

/** Runs the steps in turn, and leaves the outcome as all that the document holds. */
function visit(steps) {
  addEventListener("load", async () => {
    for (const [name, step] of Object.entries(steps)) {
      const known = problems.length;
      try {
        await settled();
        await step();
      } catch (error) {
        problems.push(error.stack);
      }
      if (problems.length > known) problems.push(`(in ${name})`);
    }
    document.documentElement.textContent = problems.join("\n") || "ALL STEPS PASSED";
  });
}
