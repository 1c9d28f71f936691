// Shows a word's heatmap when it is pointed at, tapped or tabbed to. All of them came with the caption.
for (const type of ["pointerover", "focusin", "click"]) {
  document.addEventListener(type, ({ target }) => {
    const word = target.closest?.("[data-heatmap]");
    if (!word) return;
    const sheet = word.closest(".captioned");
    sheet.querySelectorAll("[data-heatmap]").forEach((other) => (other.ariaPressed = other === word));
    sheet.querySelector(".layer").src = word.dataset.heatmap;
    sheet.querySelector(".looking").textContent = word.dataset.word;
  });
}
