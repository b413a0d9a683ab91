// Tick a list's rows one by one, in a range with Shift, or all at once; the bar says which count.
// The ticks of one search outlast paging and sorting, in this tab.
"use strict";

for (const form of document.querySelectorAll("form.ticking:has(.chooser)")) {
  const boxes = [...form.querySelectorAll("tbody [type=checkbox]")];
  const all = form.querySelector("[data-ticks-all]");
  const unticker = form.querySelector("[data-unticks]");
  const elsewhere = form.appendChild(document.createElement("div"));
  const among = form.elements.among;
  const option = among.options[0];
  const words = option.text;
  const list = `${location.pathname} ${form.elements.q?.value ?? ""}`;
  const kept = JSON.parse(sessionStorage.getItem("ticks"));
  const ticked = new Set(kept?.list === list ? kept.ticked : []);
  let last = null;

  function draw() {
    const others = [...ticked].filter((value) => !boxes.some((box) => box.value === value));
    const input = (value) => Object.assign(document.createElement("input"), { type: "hidden", name: boxes[0].name, value });
    elsewhere.replaceChildren(...others.map(input));
    boxes.forEach((box) => (box.checked = ticked.has(box.value)));
    option.text = ticked.size ? `The ${ticked.size} ticked${others.length ? `, ${others.length} on other pages` : ""}` : words;
    option.disabled = unticker.hidden = !ticked.size;
    among.value = ticked.size ? "ticked" : "all";
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = ticked.size > 0 && !all.checked;
    sessionStorage.setItem("ticks", JSON.stringify({ list, ticked: [...ticked] }));
  }

  form.addEventListener("click", ({ target, shiftKey }) => {
    const at = boxes.indexOf(target);
    const from = shiftKey && last !== null ? last : at;
    if (at < 0 && target !== all && target !== unticker) return;
    if (target === unticker) ticked.clear();
    const changed = at < 0 ? boxes : boxes.slice(Math.min(from, at), Math.max(from, at) + 1);
    changed.forEach(({ value }) => (target.checked ? ticked.add(value) : ticked.delete(value)));
    last = at < 0 ? null : at;
    draw();
  });

  among.addEventListener("change", () => {
    if (among.value === "ticked") return;
    ticked.clear();
    draw();
  });

  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = boxes.includes(event.target) && boxes[boxes.indexOf(event.target) + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });

  window.addEventListener("pageshow", draw); // by when the browser has put its own ticks back
  draw();
}
