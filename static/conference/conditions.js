// Shows a field only while the inputs that it depends on have the right values, and counts words.
"use strict";

function applyConditions() {
  for (const input of document.querySelectorAll("[data-only-if]")) {
    const values = (name) =>
      [...input.form.querySelectorAll(`[name="${CSS.escape(name)}"]`)]
        .filter((other) => other.checked !== false)
        .map((other) => other.value);
    const conditions = Object.entries(JSON.parse(input.dataset.onlyIf));
    const isAsked = conditions.every(([name, wanted]) => values(name).some((value) => wanted.includes(value)));
    input.closest(".field").hidden = !isAsked;
    // A browser would refuse the form for a fault that nobody can see.
    if (!isAsked && !input.validity.valid) input.value = input.defaultValue;
  }
}

function countWordsIn(input) {
  const [words, most] = [input.value.match(/\S+/g)?.length ?? 0, input.dataset.mostWords];
  const help = input.closest(".field").querySelector(".help");
  const counter = help.querySelector("span") ?? help.appendChild(document.createElement("span"));
  counter.textContent = words > most ? ` ${words - most} too many.` : ` ${words} so far.`;
  counter.className = words > most ? "errorlist" : "";
}

document.addEventListener("input", ({ target }) => {
  applyConditions();
  if (target.dataset.mostWords) countWordsIn(target);
});
document.addEventListener("htmx:afterSwap", applyConditions);
applyConditions();
