// The controls above a list, the cut's slider, and the meeting's keys.
"use strict";

let pointing = false; // a keyboard steps through a list's options, and must not submit at each one
document.addEventListener("pointerdown", () => (pointing = true));
document.addEventListener("keydown", () => (pointing = false));

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.moves) return;
  document.getElementById(target.dataset.moves).value = target.value;
  document.querySelector(`output[for="${target.id}"]`).value = pointing ? target.value : `${target.value}: press Enter`;
  document.querySelector('button[name="top"]')?.setAttribute("hidden", ""); // which is for the old cut
});

document.addEventListener("change", ({ target }) => {
  if (!pointing) return;
  if (target.dataset.moves) document.getElementById(target.dataset.moves).form.requestSubmit();
  if (target.matches(".controls.toolbar select, .controls > .toolbar select")) target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.dataset.moves && event.key === "Enter") {
    document.getElementById(target.dataset.moves).form.requestSubmit();
  }
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  if (target.matches("input, select, textarea, .table")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  const isCurtained = control?.closest("details:not([open])") && !control.matches("summary");
  if (control && !isCurtained) {
    event.preventDefault();
    control.click();
  }
});

// One key leaves a paper's page, so a comment that is being written must not go unasked.
let sending = null;
document.addEventListener("submit", ({ target }) => (sending = target));
window.addEventListener("beforeunload", (event) => {
  const isUnsent = (box) => box.value !== box.defaultValue && box.form !== sending;
  if ([...document.querySelectorAll("#live textarea")].some(isUnsent)) event.preventDefault();
});
