// Saves each bid as it is made, and lets a referee go through the list by keyboard.
"use strict";

(() => {
  const papers = [...document.querySelectorAll("form.bid")];
  let saving = Promise.resolve(); // in turn, so that a change of mind cannot be overtaken

  document.addEventListener("change", ({ target }) => {
    if (!papers.includes(target.form)) return;
    const request = { method: "POST", body: new FormData(target.form), headers: { "X-Quietly": "1" }, redirect: "manual" };
    saving = saving.then(async () => {
      const response = await fetch(window.location, request).catch(() => null);
      const isSaved = response?.status === 204;
      const status = target.form.querySelector('[role="status"]');
      status.textContent = isSaved ? "Saved" : "Not saved. Reload the page.";
      status.className = isSaved ? "" : "errorlist";
    });
  });

  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches('[type="search"], select')) return;
    const at = papers.indexOf(event.target.closest("form"));
    const key = event.key.toLowerCase();
    const control = papers[at]?.querySelector(`[data-bid-key="${CSS.escape(key)}"]`);
    control?.click();
    const step = key === "k" ? -1 : Number(key === "j" || control?.type === "radio");
    if (step) papers[at + step]?.focus();
  });
})();
