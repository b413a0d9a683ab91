// Keeps a page in step with a live meeting. It polls a cheap pulse, and redraws when that changes.
"use strict";

(() => {
  const SECONDS = { pulse: 0.6, eager: 2.5, idle: 5, patience: 8, spread: 10 };
  const sitting = () => document.getElementById("sitting");
  let [drawnAt, clockIsAhead, dueAt] = [Date.now(), 0, Infinity];

  async function textAt(address) {
    const response = await fetch(address, { signal: AbortSignal.timeout(1000 * SECONDS.patience) });
    if (!response.ok) throw new Error(response.statusText);
    const serverTime = Date.parse(response.headers.get("Date"));
    if (Math.abs(Date.now() - clockIsAhead - serverTime) > 3000) clockIsAhead = Date.now() - serverTime;
    return response.text();
  }

  async function redraw() {
    const page = new DOMParser().parseFromString(await textAt(sitting().dataset.source), "text/html");
    const [old, fresh] = [sitting(), page.getElementById("sitting")];
    [drawnAt, dueAt] = [Date.now(), Infinity];
    if (!fresh) return location.reload(); // to sign in again
    swap(old, fresh);
  }

  // A step to the next item shows at once, from the page itself. The crowd then asks at leisure.
  async function catchUp(pulse) {
    const ready = sitting().querySelector("template")?.content.firstElementChild;
    if (ready?.dataset.pulse !== pulse) return redraw();
    const timer = ready.querySelector(".timer");
    if (timer) timer.dataset.ends = (Date.now() - clockIsAhead) / 1000 + 60 * timer.dataset.minutes;
    swap(sitting(), ready);
    dueAt = Date.now() + 1000 * SECONDS.spread * Math.random();
  }

  function swap(old, fresh) {
    if (fresh.dataset.mark === old.dataset.mark) return;
    const isInUse = old.querySelector("details[open], input:focus, textarea:focus");
    if (isInUse && fresh.dataset.pulse === old.dataset.pulse) return; // a new tally can wait
    const { name, textContent } = document.activeElement;
    old.replaceWith(fresh);
    [...fresh.querySelectorAll("button")].find((each) => each.name === name && each.textContent === textContent)?.focus();
    announce(old, fresh);
    tick();
  }

  function announce(old, fresh) {
    const [before, now] = [old, fresh].map((part) => part.querySelector("[data-announced]")?.textContent.trim());
    if (!now || now === before) return;
    document.getElementById("announcement").textContent = document.title = now;
    if (old.querySelector(".leave") || fresh.querySelector(".leave")) navigator.vibrate?.(300);
  }

  async function follow() {
    const { pulse, pulses, isEager } = sitting().dataset;
    const age = (Date.now() - drawnAt) / 1000;
    const isDue = pulses ? isEager !== undefined && age > SECONDS.eager : age > SECONDS.idle;
    try {
      if (isDue || Date.now() > dueAt) await redraw();
      else if (pulses) await textAt(pulses).then((latest) => latest === pulse || catchUp(latest));
      document.getElementById("connection").hidden = true;
    } catch {
      document.getElementById("connection").hidden = false;
    }
    setTimeout(follow, 1000 * SECONDS.pulse);
  }

  function tick() {
    const timer = sitting().querySelector(".timer");
    if (!timer) return;
    const left = Math.round(timer.dataset.ends - (Date.now() - clockIsAhead) / 1000);
    const seconds = Math.abs(left);
    timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${left < 0 ? " over" : ""}`;
    timer.classList.toggle("over", left < 0);
  }

  setInterval(tick, 500);
  tick();
  setTimeout(follow, 1000 * SECONDS.pulse * Math.random()); // so that followers do not ask at once
})();
