// Small behaviours that any page can ask for with a data- attribute.
"use strict";

const edited = new WeakSet(); // forms that hold something not yet sent

document.addEventListener("input", (event) => event.target.form && edited.add(event.target.form));

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    const inside = menu.matches(".panel") ? menu : menu.firstElementChild; // a panel holds a form
    if (!inside.contains(event.target)) menu.open = false;
  }
  const button = event.target.closest("button");
  if (!button) return;
  const { confirm: question, copy, print } = button.dataset;
  if (question && !window.confirm(question)) event.preventDefault();
  if (print !== undefined) window.print();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  }
});

document.addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && document.querySelector("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

// A preview is confirmed only as it was shown: corrections that are still unsent go first.
document.addEventListener("submit", (event) => {
  const corrections = document.getElementById(event.target.dataset.unlessChanged);
  if (edited.has(corrections) && !event.submitter?.hasAttribute("formaction")) {
    event.preventDefault();
    corrections.requestSubmit();
  }
});

// A page that refreshes itself must not take away what its reader is in the middle of.
function isBusy() {
  const live = document.getElementById("live");
  const hasEdits = [...live.querySelectorAll("form")].some((form) => edited.has(form));
  const inUse = live.querySelector("details.menu[open], :is(input, select, textarea, .dots):focus");
  return hasEdits || Boolean(inUse);
}

let opened = [];
let focused = null;

const isPoll = ({ detail }) => detail.target.id === "live";

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || !isPoll({ detail })) return;
  if (isBusy()) {
    detail.shouldSwap = false;
    announceNewer();
  } else if (!detail.serverResponse.includes('id="live"')) {
    detail.shouldSwap = false; // signed out, or the page has become a download
    window.location.reload();
  } else {
    opened = [...document.querySelectorAll("#live details[open] > summary")].map((s) => s.textContent);
    focused = document.activeElement.closest("#live a")?.getAttribute("href");
  }
});

document.addEventListener("htmx:afterSwap", () => {
  for (const summary of document.querySelectorAll("#live summary")) {
    if (opened.includes(summary.textContent)) summary.parentElement.open = true;
  }
  if (focused) {
    document.querySelector(`#live a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
});

function announceNewer() {
  const live = document.getElementById("live");
  const notice = live.querySelector(".updating") ?? live.appendChild(document.createElement("p"));
  notice.className = "updating";
  notice.role = "status";
  notice.textContent = "This page is out of date. Reload it when you are ready.";
}

function addLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime]:not(:has(span))")) {
    const local = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
    time.appendChild(document.createElement("span")).textContent = `, which is ${local} for you`;
  }
}

addLocalTimes();
document.addEventListener("htmx:afterSwap", addLocalTimes);

document.addEventListener("change", ({ target }) => {
  const counter = document.querySelector(`output[data-counts="${CSS.escape(target.name)}"]`);
  if (counter) counter.value = `${new FormData(target.form).getAll(target.name).length} ticked.`;
});

// An error is shown where its reader is looking, though its form may be far down the page.
const fault = document.querySelector('main [aria-invalid="true"]') ?? document.querySelector("main :is(.errorlist, .notice.error)");
if (fault) {
  for (let folded = fault; (folded = folded.parentElement?.closest("details")); ) folded.open = true;
  if (!fault.matches("input, select, textarea")) fault.tabIndex = -1;
  fault.focus({ preventScroll: true });
  window.addEventListener("load", () => (fault.closest(".field")?.querySelector(".errorlist") ?? fault).scrollIntoView({ block: "center" }));
}

// On a phone the tabs scroll sideways.
for (const here of document.querySelectorAll('.tabs [aria-current="page"]')) {
  here.parentElement.scrollLeft = here.offsetLeft - window.innerWidth / 3;
}
