// Sends each action to the server, one at a time so that each builds on the last one's state, and draws the reply.
import { flushDrafts, restoreDrafts, unsent } from "./drafts.js";
import { forgetAll, recall, remember } from "./memory.js";
import { morph } from "./morph.js";
import { openTab, reveal } from "./place.js";

export const UNREACHABLE = "The server could not be reached.";
const all = (selector) => [...document.querySelectorAll(`#fashion ${selector}`)];

let state = recall("state");
let queue = Promise.resolve();
let waiting = 0;
let trouble = null; // why the last request did not get through
let polling, fading;

export const client = () => state?.client ?? "";
export const idle = () => (flushDrafts(), queue);

export function say(text, isError = false) {
  const [toast] = all(".toast");
  toast.textContent = text;
  toast.classList.toggle("error", isError);
  toast.hidePopover();
  toast.showPopover(); // on top of any dialog opened since
  clearTimeout(fading);
  fading = setTimeout(() => toast.hidePopover(), isError ? 8000 : 1500 + 40 * text.length);
}

function showTrouble() {
  const [banner] = all(".trouble");
  const count = unsent();
  const kept = count ? `${count === 1 ? "One change is" : `${count} changes are`} not saved yet, and will be sent again.` : "";
  banner.querySelector("span").textContent = `${trouble?.message ?? ""} ${kept}`;
  banner.querySelector("button").hidden = trouble?.status !== 401;
  banner.togglePopover(Boolean(count || trouble?.status === 401));
}

// Gives the response, or throws an error with a message for her and the status, which is 0 if there was no answer.
export async function call(url, options = {}) {
  const headers = { "fashion-page": "1", ...options.headers };
  const response = await fetch(url, { ...options, headers }).catch(() => null);
  if (response?.ok) return (trouble = null), response;
  const status = response?.status ?? 0;
  const ours = response?.headers.get("content-type")?.startsWith("text/plain") && status !== 500;
  let message = ours ? await response.text() : status === 500 ? "Something went wrong on the server." : UNREACHABLE;
  if (status === 401) message = state ? "Your sign-in has ended. What you typed is kept." : "Sign in to use the app.";
  const error = Object.assign(new Error(message), { status, passing: [0, 401, 429].includes(status) || status > 500 });
  trouble = error.passing ? error : null;
  showTrouble();
  throw error;
}

function apply(reply) {
  if (reply.reset) return forgetAll(), location.reload();
  remember("state", (state = reply.state));
  for (const [name, html] of Object.entries(reply.panels)) all(`[data-panel="${name}"]`).forEach((panel) => morph(panel, html));
  all("[data-piece]").forEach((card) => (card.ariaPressed = state.board.pieces.includes(card.dataset.piece)));
  if (reply.message) say(reply.message);
  if (reply.tab) openTab(reply.tab);
  if (reply.reveal) reveal(reply.reveal);
}

function pollLater() {
  clearTimeout(polling);
  const { poll, pause } = all("[data-poll]").find((element) => element.offsetParent)?.dataset ?? {};
  if (poll && !waiting) polling = setTimeout(() => send(poll, {}, undefined, { quiet: true, unseen: true }), pause);
}

function fail(error, quiet) {
  if (!(quiet && error.passing) && error.status !== 401) say(error.message, true);
  for (const panel of all("[data-panel]:empty").filter((empty) => empty.offsetHeight)) {
    panel.append(Object.assign(document.createElement("p"), { className: "empty", textContent: error.message }));
  }
}

// `settled` hears "done", "refused" or "failed" before anything is drawn.
export function send(action, args, settled = () => {}, { quiet = false, unseen = false } = {}) {
  const root = document.getElementById("fashion");
  root.ariaBusy = (waiting += !unseen) > 0;
  queue = queue.then(async () => {
    let again = true;
    try {
      const body = JSON.stringify({ action, arguments: args, state });
      const options = { method: "POST", body, headers: { "content-type": "application/json" }, keepalive: body.length < 15000 };
      const reply = await (await call("fashion/act", options)).json();
      settled("done");
      apply(reply);
    } catch (error) {
      settled(error.status === undefined || error.passing ? "failed" : "refused");
      fail(error, quiet);
      again = !unseen;
    } finally {
      root.ariaBusy = (waiting -= !unseen) > 0;
      restoreDrafts();
      showTrouble();
      if (again) pollLater();
    }
  });
  return queue;
}

// What she typed goes first, since the action may need it.
export function act(action, args = {}, settled = undefined) {
  flushDrafts();
  return send(action, args, settled);
}
