// What this browser tab keeps across a reload. Storage can be blocked inside another site's frame.
const PREFIX = "fashion-demo:";
let forgotten = false;

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (!forgotten) sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {}
}

// For good: the page that follows starts afresh.
export function forgetAll() {
  forgotten = true;
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith("fashion-demo")) sessionStorage.removeItem(key);
  } catch {}
}
