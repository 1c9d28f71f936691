// What has been typed or ticked, until the server has it. A field with data-saves is sent as it changes, and again
// until it arrives. Any other field with a data-key waits for its form.
import { recall, remember } from "./memory.js";
import { isField, setValue, valueOf } from "./morph.js";

const PAUSE = 800; // in typing, before it is sent
const RETRY = 3000;

const drafts = new Map(recall("drafts")?.map(([key, draft]) => [key, { ...draft, status: "waiting" }]));
const fields = (key) => [...document.querySelectorAll(`#fashion [data-key="${CSS.escape(key)}"]`)].filter(isField);
let send, timer;

export const unsent = () => [...drafts.values()].filter((draft) => draft.action && draft.failed).length;

// Put the drafts back into their fields, and mark those that could not be saved.
export function restoreDrafts() {
  document.querySelectorAll("#fashion [aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  for (const [key, draft] of drafts) {
    for (const field of fields(key)) {
      setValue(field, draft.value);
      if (draft.failed || draft.status === "refused") field.ariaInvalid = "true";
    }
  }
  remember("drafts", [...drafts].filter(([, draft]) => draft.status !== "refused"));
}

export function flushDrafts() {
  clearTimeout(timer);
  for (const [key, draft] of drafts) {
    if (!draft.action || draft.status !== "waiting") continue;
    draft.status = "sending";
    send(draft.action, { ...draft.args, value: draft.value }, (outcome) => {
      if (drafts.get(key) !== draft) return; // she has typed more since
      if (outcome === "done") drafts.delete(key);
      else if (outcome === "refused") Object.assign(draft, { status: "refused", failed: false });
      else Object.assign(draft, { status: "waiting", failed: true }), flushLater(RETRY);
    }, { quiet: true });
  }
}

function flushLater(delay) {
  clearTimeout(timer);
  timer = setTimeout(flushDrafts, delay);
}

export function formSent(form) {
  for (const field of form.elements) drafts.delete(field.dataset.key);
}

export function watchDrafts(sender) {
  send = sender;
  document.addEventListener("input", ({ target }) => {
    const { key, saves, act, args } = target.dataset;
    if (!key || !isField(target) || (act && saves === undefined)) return;
    const request = act && { action: act, args: JSON.parse(args) };
    drafts.set(key, { value: valueOf(target), status: "waiting", failed: drafts.get(key)?.failed, ...request });
    restoreDrafts();
    if (target.matches("select, [type=checkbox]")) flushDrafts();
    else flushLater(PAUSE);
  });
  document.addEventListener("focusout", ({ target }) => {
    if (!target.matches?.("[data-saves]:is(textarea, input:not([type=checkbox]))")) return;
    if (drafts.has(target.dataset.key)) flushDrafts();
    else if (!target.value.trim()) target.value = target.defaultValue; // a name that cannot be empty
  });
  addEventListener("beforeunload", (event) => (unsent() ? event.preventDefault() : flushDrafts()));
  document.addEventListener("visibilitychange", flushDrafts);
}
