// Searches a large committee, for an author who ticks conflicts. Whoever is ticked stays in view.
"use strict";

(() => {
  const PAUSE_MILLISECONDS = 200; // in typing, after which the server is asked
  let latest = 0; // of the searches, as an earlier one may be answered later

  function box(name, [key, words]) {
    const [row, label, input] = ["div", "label", "input"].map((tag) => document.createElement(tag));
    Object.assign(input, { type: "checkbox", name, value: key });
    label.append(input, ` ${words}`);
    row.append(label);
    return row;
  }

  async function show(field, isWhole) {
    const [kept, found] = field.querySelectorAll(".names:is(div)");
    const status = field.querySelector('[role="status"]');
    const search = field.querySelector('[type="search"]');
    if (isWhole) search.value = "";
    const [turn, q] = [++latest, search.value.trim()];
    let answer = { members: [] };
    if (q) await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    if (turn === latest && (q || isWhole)) {
      const address = `${field.dataset.colleagues}?${isWhole ? "all" : new URLSearchParams({ q })}`;
      answer = await fetch(address).then((response) => response.json()).catch(() => null);
    }
    if (turn !== latest) return;
    if (!answer) {
      status.textContent = "The committee could not be fetched. Try again in a moment.";
      return;
    }
    kept.append(...found.querySelectorAll("div:has(:checked)"));
    const listed = new Set([...kept.querySelectorAll("input")].map((input) => input.value));
    const shown = answer.members.filter(([key]) => !listed.has(key));
    found.replaceChildren(...shown.map((member) => box(field.dataset.name, member)));
    const more = answer.found > answer.members.length ? " Type more to narrow them down." : "";
    status.textContent = q ? `${answer.found.toLocaleString("en")} found.${more}` : "";
  }

  const fieldOf = (target, selector) => target.matches(selector) && target.closest("[data-colleagues]");

  document.addEventListener("input", ({ target }) => {
    const field = fieldOf(target, '[type="search"]');
    if (field) show(field, false);
  });
  document.addEventListener("click", ({ target }) => {
    const field = fieldOf(target, "button");
    if (field) show(field, true);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && fieldOf(event.target, '[type="search"]')) event.preventDefault(); // or it submits the paper
  });
})();
