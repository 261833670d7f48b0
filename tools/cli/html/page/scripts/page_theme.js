// Light or dark: as the system is, or as the reader chose. Paper is always light.

import { byId } from "./base/dom.js";

/** @param {(printing: boolean) => void} redraw */
export function followTheme(redraw) {
  const themeButton = byId("theme");
  const prefersDark = matchMedia("screen and (prefers-color-scheme: dark)");
  /** @type {boolean | null} */
  let chosenDark = null;
  let printing = false;
  const apply = () => {
    const dark = !printing && (chosenDark ?? prefersDark.matches);
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    themeButton.setAttribute("aria-pressed", String(dark));
    redraw(printing);
  };
  themeButton.addEventListener("click", () => {
    chosenDark = !(chosenDark ?? prefersDark.matches);
    apply();
  });
  prefersDark.addEventListener("change", apply);
  for (const type of ["beforeprint", "afterprint"])
    addEventListener(type, () => {
      printing = type === "beforeprint";
      apply();
    });
  apply();
}
