// Turns clicks and forms into actions. Each tab calls `mount` when Gradio has made it.
import { formSent, restoreDrafts, watchDrafts } from "./drafts.js";
import { forgetAll } from "./memory.js";
import { arrive } from "./place.js";
import { act, call, client, idle, say, send } from "./server.js";
import { drawReports } from "./uploads.js";
import "./words.js";

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
const pending = new WeakSet();
let lastTap, pressed;

function trigger(element, extra = {}, settled = () => {}) {
  const { act: action, args, confirm: question, repeats } = element.dataset;
  if (pending.has(element) || (question && !confirm(question))) return;
  if (repeats === undefined) pending.add(element);
  act(action, { ...JSON.parse(args), ...extra }, (outcome) => (pending.delete(element), settled(outcome)));
}

async function download(control) {
  if (pending.has(control)) return;
  pending.add(control);
  say("Making your file…");
  try {
    await idle(); // an edit made just before belongs in the file
    if (document.querySelector("#fashion [aria-invalid]")) throw new Error("The file would lack a change that is not saved yet.");
    const response = await call(`${control.dataset.download}&${new URLSearchParams({ client: client() })}`);
    const [, name] = response.headers.get("content-disposition").match(/filename(?:\*=utf-8''|=")([^"]+)/);
    const link = Object.assign(document.createElement("a"), { download: decodeURIComponent(name) });
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  } catch (error) {
    say(error.message, true);
  }
  pending.delete(control);
}

// A reload shows the password form. On a Space, Gradio's own button leads to Hugging Face.
function signIn() {
  const hub = document.querySelector("button.sign-out");
  hub ? hub.click() : location.reload();
}

// By its second click the page may have changed under the pointer, so it is dropped wherever it lands.
function isSecondClick(event) {
  if (event.pointerType !== "touch") return event.detail > 1;
  const [before, since] = [lastTap, event.timeStamp - lastTap?.timeStamp];
  if (since < 30) return false; // a label passing its click on
  lastTap = event;
  const apart = before && Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
  return since < DOUBLE_TAP.milliseconds && apart < DOUBLE_TAP.pixels;
}

addEventListener("click", (event) => {
  const typing = event.target.closest("textarea, select, input:not([type=checkbox], [type=file])");
  if (event.isTrusted && isSecondClick(event) && !typing && !event.target.closest("[data-repeats]")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

document.addEventListener("pointerdown", ({ target }) => (pressed = target));
document.addEventListener("click", (event) => {
  const { target } = event;
  const control = target.closest("#fashion :is(button[data-act], [data-download])");
  if (control?.dataset.point !== undefined) {
    const { left, top, width, height } = control.getBoundingClientRect();
    trigger(control, event.detail ? { x: (event.clientX - left) / width, y: (event.clientY - top) / height } : {});
  } else if (control?.dataset.act) trigger(control);
  else if (control) download(control);
  else if (target.closest("#fashion .trouble button")) signIn();
  else if (target.closest(".sign-out") && !document.querySelector("#fashion .trouble:popover-open")) forgetAll();
  else if (target.matches("#fashion dialog") && pressed === target) target.close(); // not a selection dragged outside
});

document.addEventListener("close", ({ target }) => target.matches("#fashion dialog") && act(target.dataset.closes), true);

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.act) return;
  event.preventDefault();
  trigger(form, Object.fromEntries(new FormData(form, submitter)), (outcome) => outcome === "done" && formSent(form));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#fashion select[data-act]:not([data-saves])")) trigger(target, { value: target.value });
});
document.addEventListener("input", ({ target }) => {
  if (target.matches("#fashion [type=search]") && !target.value) target.form.requestSubmit();
});

watchDrafts(send);

export function mount(element, tab) {
  const seen = ([entry]) => entry.isIntersecting && arrive(tab, () => act("show", { tab }));
  new IntersectionObserver(seen, { rootMargin: "100000px" }).observe(element);
  restoreDrafts();
  drawReports();
}
