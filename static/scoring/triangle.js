// Links the opinion triangle to the ranking's table, by pointer and by keyboard.
"use strict";

const REACH = 14; // how near a dot the pointer must be, in the chart's units
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -25, PageDown: 25 };
let current = null;

const chartOf = () => document.querySelector(".dots svg");
const dotsOf = (chart) => [...chart.querySelectorAll("[data-dot]")];
const rowsOf = (dot) => [...document.querySelectorAll(`tr[data-dots~="${dot.dataset.dot}"]`)];

function mark(dots, rows) {
  const chart = chartOf();
  for (const ring of chart.querySelectorAll(".ring")) ring.remove();
  for (const row of document.querySelectorAll("tr.linked")) row.classList.remove("linked");
  for (const row of rows) row.classList.add("linked");
  for (const dot of dots) {
    const ring = document.createElementNS(chart.namespaceURI, "circle");
    for (const name of ["cx", "cy"]) ring.setAttribute(name, dot.getAttribute(name));
    ring.setAttribute("r", dot.r.baseVal.value + 4);
    ring.classList.add("ring");
    chart.append(ring);
  }
  const readout = document.querySelector(".readout");
  readout.dataset.idle ??= readout.textContent;
  readout.textContent = dots.length ? dots.at(-1).textContent : readout.dataset.idle;
}

function choose(dot) {
  if (dot === current) return;
  current = dot;
  mark(dot ? [dot] : [], dot ? rowsOf(dot) : []);
}

function nearest(event) {
  const chart = chartOf();
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  let [best, least] = [null, REACH];
  for (const dot of dotsOf(chart)) {
    const distance = Math.hypot(dot.cx.baseVal.value - at.x, dot.cy.baseVal.value - at.y);
    if (distance < least) [best, least] = [dot, distance];
  }
  return best;
}

/** Go to a dot's rows or, where some are on other pages, list just its papers. */
function follow(dot) {
  const rows = rowsOf(dot);
  if (rows.length === Number(dot.dataset.count)) {
    rows[0].querySelector("a, [tabindex]").focus();
    return;
  }
  const address = new URL(window.location);
  for (const name of ["page", "q", "list", "decision"]) address.searchParams.delete(name);
  address.searchParams.set("dot", dot.dataset.dot);
  address.hash = "";
  window.location.assign(address);
}

function fromRow(event) {
  const row = event.target.closest?.("tr[data-dots]");
  if (!row) return;
  const dots = row.dataset.dots.split(" ").map((name) => chartOf().querySelector(`[data-dot="${name}"]`));
  current = null;
  mark(dots.filter(Boolean), [row]);
}

document.addEventListener("pointerover", fromRow);
document.addEventListener("focusin", fromRow);
document.addEventListener("pointermove", (event) => event.target.closest?.(".dots") && choose(nearest(event)));

document.addEventListener("click", (event) => {
  const dot = event.target.closest(".dots") && nearest(event);
  if (dot) follow(dot);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".dots")) return;
  if (event.key === "Enter" && current) follow(current);
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const dots = dotsOf(chartOf())
    .filter((dot) => dot.dataset.dot.startsWith("t"))
    .sort((a, b) => a.cx.baseVal.value - b.cx.baseVal.value);
  choose(dots[Math.max(0, Math.min(dots.length - 1, dots.indexOf(current) + STEPS[event.key]))]);
});

const followed = new URLSearchParams(window.location.search).get("dot");
if (followed && chartOf()) choose(chartOf().querySelector(`[data-dot="${CSS.escape(followed)}"]`));
