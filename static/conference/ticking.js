// Tick a list's rows one by one, in a range with Shift, or all at once; the bar says which count.
"use strict";

for (const form of document.querySelectorAll("form.ticking:has(.chooser)")) {
  const boxes = [...form.querySelectorAll("tbody [type=checkbox]")];
  const all = form.querySelector("[data-ticks-all]");
  const among = form.elements.among;
  const ticked = among.options[0];
  const words = ticked.text;
  let last = null;

  function follow() {
    const count = boxes.filter((box) => box.checked).length;
    ticked.text = count ? `The ${count} ticked` : words;
    ticked.disabled = !count;
    among.value = count ? "ticked" : "all";
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && !all.checked;
  }

  form.addEventListener("click", ({ target, shiftKey }) => {
    const at = boxes.indexOf(target);
    const from = shiftKey && last !== null ? last : at;
    if (target === all) boxes.forEach((box) => (box.checked = all.checked));
    else if (at < 0) return;
    else boxes.slice(Math.min(from, at), Math.max(from, at) + 1).forEach((box) => (box.checked = target.checked));
    last = at < 0 ? null : at;
    follow();
  });

  among.addEventListener("change", () => {
    if (among.value !== "all") return;
    boxes.forEach((box) => (box.checked = true));
    follow();
    among.value = "all";
  });

  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = boxes.includes(event.target) && boxes[boxes.indexOf(event.target) + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });

  window.addEventListener("pageshow", follow); // by when the browser has put earlier ticks back
  follow();
}
