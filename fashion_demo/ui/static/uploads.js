// Sends files one by one, so that a bad one is named and the rest still go in.
(() => {
  const AT_ONCE = 2;
  const isTable = (file) => /\.[ct]sv$/i.test(file.name);
  const count = (n, what) => `${n} ${what}${n === 1 ? "" : "s"}`;

  async function send(file, zone) {
    if (file.size > zone.dataset.megabytes * 1e6) {
      throw new Error(`${file.name} is larger than ${zone.dataset.megabytes} MB. Save a smaller copy.`);
    }
    const body = new FormData();
    body.append("files", file);
    const response = await fetch(`fashion/upload?${zone.dataset.purpose}`, { method: "POST", body }).catch(() => {
      throw new Error(`${file.name} was not sent. ${fashion.UNREACHABLE}`);
    });
    if (response.ok) return response.json();
    const cause = await response.text();
    throw new Error(cause.includes(file.name) ? cause : `${file.name}: ${cause}`);
  }

  async function upload(files, zone) {
    if (files.length > zone.dataset.most) {
      return fashion.say(`Add at most ${zone.dataset.most} files at a time, not ${files.length}.`, true);
    }
    const report = zone.querySelector(".report");
    const [bar, summary, list] = report.children;
    const results = new Map();
    const note = (text, className) => list.append(Object.assign(document.createElement("li"), { textContent: text, className }));
    const work = async (waiting) => {
      for (let file; (file = waiting.shift()); ) {
        summary.textContent = `Adding ${Math.min(bar.value + 1, files.length)} of ${files.length}…`;
        await send(file, zone).then(
          (result) => (result.note ? note(result.note, "") : results.set(file, result)),
          (error) => note(error.message, "refused"),
        );
        bar.value += 1;
      }
    };
    list.replaceChildren();
    Object.assign(bar, { hidden: false, max: files.length, value: 0 });
    report.hidden = false;
    const photos = files.filter((file) => !isTable(file));
    await Promise.all(Array.from({ length: AT_ONCE }, () => work(photos)));
    await work(files.filter(isTable)); // last, because a table describes photos that are already in
    const done = files.map((file) => results.get(file)).filter(Boolean);
    const known = done.filter((result) => !result.new).length;
    await fashion.act(zone.dataset.then, { refs: done.map((result) => result.ref) });
    bar.hidden = true;
    summary.textContent = `${count(done.length - known, "photo")} added.${known ? ` ${known} already in your wardrobe.` : ""}`;
  }

  let uploading = Promise.resolve();
  const enqueue = (files, zone) => files.length && (uploading = uploading.then(() => upload(files, zone)));
  const visibleZone = () => [...document.querySelectorAll("[data-upload]")].find((zone) => zone.offsetParent);

  document.addEventListener("change", ({ target }) => {
    const zone = target.type === "file" && target.closest("[data-upload]");
    if (!zone) return;
    enqueue([...target.files], zone);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const zone = event.dataTransfer?.types.includes("Files") && visibleZone();
      if (!zone) return;
      event.preventDefault();
      zone.classList.toggle("hovered", type === "dragover");
      if (type === "drop") enqueue([...event.dataTransfer.files], zone);
    });
  }
})();
