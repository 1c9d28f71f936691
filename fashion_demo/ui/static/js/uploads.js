// Sends files one by one, so that a bad one is named and the rest still go in.
import { recall, remember } from "./memory.js";
import { act, call, client, say } from "./server.js";

const AT_ONCE = 2;
const NEEDS_TYPE = 422;
const count = (n, what) => `${n} ${what}${n === 1 ? "" : "s"}`;
const listed = (names) => names.slice(0, 30).join(", ") + (names.length > 30 ? ", …" : "");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const zones = () => [...document.querySelectorAll("[data-upload]")];

// By each zone's name. Notes stay until she dismisses them; `waiting` has the names of files not yet answered.
const reports = recall("uploads") ?? {};
const reportOf = (zone) => (reports[zone.dataset.upload] ??= { notes: [], waiting: [], total: 0, summary: "" });
const retries = new WeakMap(); // a note's files, which do not outlive the page
let uploading = Promise.resolve();

for (const report of Object.values(reports)) {
  if (report.waiting.length) {
    const text = `The page closed before ${count(report.waiting.length, "file")} went in. Add these again: ${listed(report.waiting)}`;
    report.notes.push({ text, refused: true });
  }
  Object.assign(report, { waiting: [], total: 0, summary: "" });
}

function drawNote(note, zone) {
  const line = make("li", { textContent: note.text, className: note.refused ? "refused" : "" });
  const retry = retries.get(note);
  if (!retry) return line;
  const control = zone.querySelector(retry.needsType ? "template.insist" : "template.again").content.firstElementChild.cloneNode(true);
  control.addEventListener(control.matches("select") ? "change" : "click", () => {
    const report = reportOf(zone);
    report.notes = report.notes.filter((other) => other !== note);
    enqueue(retry.files, zone, { ...retry.query, type: control.value });
  });
  line.append(" ", control);
  return line;
}

const lines = new WeakMap(); // kept, so that a list that she has open stays open

export function drawReports() {
  for (const zone of zones()) {
    const { notes, waiting, total, summary } = reportOf(zone);
    const report = zone.querySelector(".report");
    const [bar, text, list] = ["progress", "p", "ul"].map((part) => report.querySelector(part));
    report.hidden = !(notes.length || total || summary);
    report.querySelector(".dismiss").hidden = total > 0;
    Object.assign(bar, { hidden: !total, max: total || 1, value: total - waiting.length });
    text.textContent = total ? `Adding ${Math.min(total - waiting.length + 1, total)} of ${total}…` : summary;
    const shown = notes.map((note) => lines.get(note) ?? lines.set(note, drawNote(note, zone)).get(note));
    for (const line of [...list.children]) if (!shown.includes(line)) line.remove();
    list.append(...shown.filter((line) => !line.isConnected));
  }
  remember("uploads", reports);
}

async function sendFile(file, zone, query) {
  if (file.size > zone.dataset.megabytes * 1e6) {
    throw new Error(`${file.name} is larger than ${zone.dataset.megabytes} MB. Save a smaller copy.`);
  }
  const body = new FormData();
  body.append("files", file);
  return (await call(`fashion/upload?${new URLSearchParams(query)}`, { method: "POST", body })).json();
}

async function upload(files, zone, query) {
  const report = reportOf(zone);
  const results = new Map();
  const unsent = { files: [], query };
  const work = async (queue) => {
    for (let file; (file = queue.shift()); ) {
      try {
        const result = await sendFile(file, zone, query);
        result.note ? report.notes.push({ text: result.note }) : results.set(file, result);
      } catch ({ message, status, passing }) {
        const note = { text: message.includes(file.name) ? message : `${file.name} was not added. ${message}`, refused: true };
        if (status === NEEDS_TYPE) retries.set(note, { files: [file], query, needsType: true });
        if (passing) {
          unsent.files.push(file); // one note for them all, so that one click sends them again
          note.text = `${message} Not added: ${listed(unsent.files.map(({ name }) => name))}`;
          report.notes = report.notes.filter((other) => retries.get(other) !== unsent);
          retries.set(note, unsent);
        }
        report.notes.push(note);
      }
      report.waiting.splice(report.waiting.indexOf(file.name), 1);
      drawReports();
    }
  };
  const isTable = (file) => zone.dataset.tables.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  const photos = files.filter((file) => !isTable(file));
  await Promise.all(Array.from({ length: AT_ONCE }, () => work(photos)));
  await work(files.filter(isTable)); // last, because a table describes photos that are already in
  const done = files.map((file) => results.get(file)).filter(Boolean);
  const known = done.filter((result) => !result.new).length;
  const [action, args] = done[0]?.next ?? [zone.dataset.then, { refs: done.flatMap((result) => result.refs) }];
  await (query.client === client() ? act(action, args) : null);
  report.total -= files.length;
  report.summary = `${count(done.length - known, "photo")} added.${known ? ` ${known} already in your wardrobe.` : ""}`;
  drawReports();
}

// The files go to the client who was open when they were dropped.
function enqueue(files, zone, query = { client: client(), purpose: zone.dataset.upload, alone: files.length === 1 }) {
  if (files.length > zone.dataset.most) return say(`Add at most ${zone.dataset.most} files at a time, not ${files.length}.`, true);
  if (!files.length) return;
  reportOf(zone).waiting.push(...files.map((file) => file.name));
  reportOf(zone).total += files.length;
  drawReports();
  uploading = uploading.then(() => upload(files, zone, query));
}

async function replacePhoto(file, ref) {
  say("Replacing the photo…");
  const body = new FormData();
  body.append("files", file);
  await call(`fashion/upload?${new URLSearchParams({ client: client(), replace: ref })}`, { method: "POST", body }).then(
    () => act("photo_replaced"),
    (error) => say(error.message, true),
  );
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#fashion [type=file]") || !target.files.length) return;
  if (target.dataset.replaces) replacePhoto(target.files[0], target.dataset.replaces);
  else enqueue([...target.files], target.closest("[data-upload]"));
  target.value = "";
});
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".report .dismiss")) return;
  Object.assign(reportOf(target.closest("[data-upload]")), { notes: [], summary: "" });
  drawReports();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the page to show the file
    const zone = zones().find((zone) => zone.offsetParent);
    zone?.classList.toggle("hovered", type === "dragover");
    if (type === "drop") zone ? enqueue([...event.dataTransfer.files], zone) : say("Drop photos on the Outfit tab.", true);
  });
}
addEventListener("beforeunload", (event) => Object.values(reports).some((report) => report.total) && event.preventDefault());
