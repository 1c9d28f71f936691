// Sends each click to the server, and draws the panels that come back.
window.fashion ??= {};
(() => {
  const KEY = "fashion-demo";
  const UNREACHABLE = "The server could not be reached. Check your connection, or reload the page.";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  let state = null;
  let server, polling, fading;
  let queue = Promise.resolve(); // one at a time, so that each click builds on the last one's state
  let waiting = 0;
  try {
    state = JSON.parse(sessionStorage.getItem(KEY));
  } catch {} // storage can be blocked inside another site's frame

  function say(text, isError = false) {
    const toast = document.querySelector(".toast");
    toast.textContent = text;
    toast.className = `toast shown ${isError ? "error" : ""}`;
    toast.showPopover?.();
    clearTimeout(fading);
    fading = setTimeout(() => (toast.classList.remove("shown"), toast.hidePopover?.()), isError ? 8000 : 2500);
  }

  function fail(cause) {
    say(cause, true);
    for (const panel of all("[data-panel]:empty").filter((waiting) => waiting.offsetHeight)) {
      panel.append(Object.assign(document.createElement("p"), { className: "empty", textContent: cause }));
    }
  }

  const identity = (element) => element.dataset.key ?? element.dataset.act + element.dataset.args;

  function draw(panel, html) {
    const focused = panel.contains(document.activeElement) && identity(document.activeElement);
    const scrolls = all("[data-scrolls]", panel).map((area) => [area.scrollLeft, area.scrollTop]);
    panel.innerHTML = html;
    all("[data-scrolls]", panel).forEach((area, n) => area.scrollTo(...(scrolls[n] ?? [0, 0])));
    if (focused !== false) {
      const same = all("[data-act], [data-key]", panel).find((element) => identity(element) === focused);
      panel.tabIndex = -1;
      (same ?? panel).focus({ preventScroll: true });
    }
    const dialog = panel.querySelector("dialog");
    dialog?.showModal();
    dialog?.addEventListener("close", () => act("edit", { ref: null }));
  }

  function apply(reply) {
    if (reply.error) return fail(reply.error);
    state = reply.state;
    try {
      sessionStorage.setItem(KEY, JSON.stringify(state));
    } catch {}
    for (const [name, html] of Object.entries(reply.panels)) {
      all(`[data-panel="${name}"]`).forEach((panel) => draw(panel, html));
    }
    all("[data-piece]").forEach((card) => (card.ariaPressed = state.board.pieces.includes(card.dataset.piece)));
    const search = document.querySelector(".search input");
    if (search && search !== document.activeElement) search.value = state.browsing.query;
    if (reply.message) say(reply.message);
    if (reply.tab) openTab(reply.tab);
    document.querySelector(`[data-panel="${reply.reveal}"]`)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    clearTimeout(polling);
    if (document.querySelector("[data-poll]")) polling = setTimeout(() => act("poll"), 1500);
  }

  function openTab(label) {
    all("#fashion .tab-wrapper button:not([tabindex='-1'])").find((tab) => tab.textContent.trim() === label)?.click();
  }

  function act(action, args = {}) {
    const root = document.getElementById("fashion");
    const counted = action !== "poll";
    root.ariaBusy = (waiting += counted) > 0;
    queue = queue
      .then(() => server.act({ action, arguments: args, state }))
      .then(apply)
      .catch(() => fail(UNREACHABLE))
      .finally(() => (root.ariaBusy = (waiting -= counted) > 0));
    return queue;
  }

  function trigger(element, extra = {}) {
    if (element.dataset.confirm && !confirm(element.dataset.confirm)) return;
    act(element.dataset.act, { ...JSON.parse(element.dataset.args), ...extra });
  }

  async function save(url) {
    say("Making your file…");
    await queue; // an edit made just before belongs in the file
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) return say(response ? await response.text() : UNREACHABLE, true);
    const [, name] = response.headers.get("content-disposition").match(/filename(?:\*=utf-8''|=")([^"]+)/);
    const link = Object.assign(document.createElement("a"), { download: decodeURIComponent(name) });
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("button[data-act], [data-download]");
    if (control?.dataset.act) trigger(control);
    else if (control) save(`${control.dataset.download}&${new URLSearchParams(control.form ? new FormData(control.form) : "")}`);
    else if (event.target.matches("#fashion dialog")) event.target.close();
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.act) return;
    event.preventDefault();
    trigger(event.target, Object.fromEntries(new FormData(event.target)));
  });
  document.addEventListener("change", ({ target }) => target.form?.matches("[data-live]") && target.form.requestSubmit());
  document.addEventListener("input", ({ target }) => target.type === "search" && !target.value && target.form?.requestSubmit());

  function mount(element, functions, tab) {
    server = functions;
    new IntersectionObserver(([seen]) => seen.isIntersecting && act("show", { tab }), { rootMargin: "100000px" }).observe(element);
  }

  Object.assign(window.fashion, { mount, act, say, UNREACHABLE });
})();
