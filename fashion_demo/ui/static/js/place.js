// Her place on the page: the tab is in the address, so Back and a reload work, and each tab keeps its scroll.
import { recall, remember } from "./memory.js";

const all = (selector) => [...document.querySelectorAll(`#fashion ${selector}`)];
const labels = () => JSON.parse(document.querySelector("[data-tabs]").dataset.tabs);
const scrolls = recall("scrolls") ?? {};
let current, wanted, revealing;

export const addressed = () => (Object.hasOwn(labels(), location.hash.slice(2)) ? location.hash.slice(2) : "outfit");

export function openTab(name, tries = 20) {
  wanted = name === current ? null : name;
  const button = all(".tab-wrapper button:not([tabindex='-1'])").find((tab) => tab.textContent.trim() === labels()[name]);
  if (button) return wanted && button.click();
  if (tries) setTimeout(openTab, 100, name, tries - 1); // the lead's tab comes a little after the rest
  else history.replaceState(null, "", "#/outfit"), location.reload();
}

export function reveal(name) {
  if (wanted) return (revealing = name);
  const panel = all(`[data-panel="${name}"], [data-part="${name}"]`).find((element) => element.offsetParent);
  // One with no height has become a sheet at the bottom of a phone, and the board should show above it.
  if (panel && !panel.offsetHeight) all(".board")[0].scrollIntoView({ block: "start" });
  else panel?.scrollIntoView({ block: panel.offsetHeight > innerHeight ? "start" : "nearest" });
}

// Call when a tab comes into view. `draw` gives a promise of its panels.
export async function arrive(name, draw) {
  if (!current && name !== addressed()) return openTab(addressed());
  if (name !== addressed()) history.pushState(null, "", `#/${name}`);
  const saved = scrolls[name];
  current = wanted = name;
  await draw();
  if (current !== name) return;
  wanted = null;
  scrollTo(0, saved?.page ?? 0);
  for (const area of all("[data-scrolls]")) if (saved?.[area.dataset.scrolls]) area.scrollTo(...saved[area.dataset.scrolls]);
  if (revealing) reveal(revealing);
  revealing = null;
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  all("dialog[open]").forEach((dialog) => dialog.close());
  openTab(addressed());
});
document.addEventListener("scroll", ({ target }) => {
  if (!current || wanted || !document.getElementById(current)?.offsetParent) return;
  const mine = (scrolls[current] ??= {});
  if (target === document) mine.page = scrollY;
  else if (target.dataset.scrolls) mine[target.dataset.scrolls] = [target.scrollLeft, target.scrollTop];
  remember("scrolls", scrolls);
}, true);
