// Changes a panel into new HTML in place, so that typing, focus and scrolling carry on through a redraw.
export const isField = (node) => node.matches?.("input:not([type=file]), textarea, select");
export const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

export function setValue(field, value) {
  if (valueOf(field) !== value) field[field.type === "checkbox" ? "checked" : "value"] = value;
}

// A photo is replaced rather than changed, or the old one would show until the new one has loaded.
const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? (node.alt ? node.getAttribute("src") : "")}`;

function morphElement(old, fresh) {
  const value = isField(fresh) ? valueOf(fresh) : undefined;
  const typed = old === document.activeElement && old.matches("textarea, input:not([type=checkbox])") ? old.value : null;
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
  if (value !== undefined) setValue(old, typed ?? value);
}

function morphChildren(parent, model) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const pairs = [...model.childNodes].map((fresh) => [spare.get(identity(fresh))?.shift(), fresh]);
  for (const node of [...spare.values()].flat()) node.remove();
  pairs.forEach(([old, fresh], index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== (old ?? fresh)) parent.insertBefore(old ?? fresh, there);
    if (old instanceof Element) morphElement(old, fresh);
    else if (old && old.data !== fresh.data) old.data = fresh.data;
  });
}

export function morph(panel, html) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const model = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const known = new Set(panel.querySelectorAll("dialog, [data-autofocus]"));
  morphChildren(panel, model);
  if (focused && focused !== document.activeElement) {
    panel.tabIndex = -1;
    (focused.isConnected && !focused.disabled ? focused : panel).focus({ preventScroll: true });
  }
  for (const element of panel.querySelectorAll("dialog, [data-autofocus]")) {
    if (known.has(element)) continue;
    if (element.matches("dialog")) element.showModal();
    else element.focus({ preventScroll: true });
  }
}
