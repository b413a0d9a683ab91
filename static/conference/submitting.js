// An author's form: rows of authors, a count of words, and sending that never costs what was typed.
"use strict";

const sending = () => document.getElementById("sending");
let isSent = false;

function say(words, isError = false) {
  const status = sending().querySelector(".saving");
  status.textContent = words;
  status.className = isError ? "saving notice error" : "saving";
}

function countWords() {
  for (const counter of document.querySelectorAll("[data-words]")) {
    const words = document.getElementById(counter.dataset.words).value.match(/\S+/g)?.length ?? 0;
    const over = words - counter.dataset.limit;
    counter.value = `${words} of ${counter.dataset.limit} words${over > 0 ? `: ${over} too many` : ""}.`;
  }
}

document.addEventListener("input", ({ target }) => {
  if (sending().method === "post") sending().dataset.unsaved = ""; // as a preview's is not
  countWords();
  if (target.dataset.megabytes) {
    const isTooLarge = target.files[0]?.size > target.dataset.megabytes * 1e6;
    target.setCustomValidity(isTooLarge ? `The limit is ${target.dataset.megabytes} MB.` : "");
    target.reportValidity();
  }
});

// The last row is a spare one as it arrives. Its mark is in the names of that author's own inputs.
const spareRow = sending().querySelector(".people > li:last-child")?.cloneNode(true);

function blankRow() {
  const [row, mark] = [spareRow.cloneNode(true), Math.random().toString(36).slice(2, 12)];
  const holder = row.querySelector('[type="hidden"]');
  for (const element of row.querySelectorAll(".about *")) {
    for (const attribute of ["name", "id", "for", "aria-describedby"]) {
      const value = element.getAttribute(attribute);
      if (value) element.setAttribute(attribute, value.replaceAll(`.${holder.value}`, `.${mark}`));
    }
  }
  holder.value = mark;
  return row;
}

document.addEventListener("click", ({ target }) => {
  const action = target.dataset.row;
  if (!action) return;
  const [list, row] = [sending().querySelector(".people"), target.closest("li")];
  const name = (item) => item.querySelector('[type="text"]');
  if (action === "up") {
    row.previousElementSibling?.before(row);
    target.focus();
  } else if (action === "add") {
    name(list.appendChild(blankRow())).focus();
  } else {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling ?? list.appendChild(blankRow());
    row.remove();
    name(neighbour).focus();
  }
  list.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // Signing in again, in another tab, changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
  if (token) detail.parameters.csrfmiddlewaretoken = token[1];
  say("Sending…");
});

document.addEventListener("htmx:xhr:progress", ({ detail }) => {
  if (detail.total > 1e6) say(`Sending… ${Math.round((100 * detail.loaded) / detail.total)}%`);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  isSent = Boolean(detail.xhr.getResponseHeader("HX-Redirect"));
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.serverResponse.includes('id="sending"')) return;
  detail.shouldSwap = false;
  const isSignedOut = detail.xhr.status < 400 || detail.xhr.status === 403;
  const advice = isSignedOut ? "Sign in again in another tab, and then send it again." : "Try again in a moment.";
  say(`That was not saved, but all is still here. ${advice}`, true);
});

document.addEventListener("htmx:sendError", () => {
  say("The connection failed, but all is still here. Send it again as it is: it will not count twice.", true);
});

document.addEventListener("htmx:afterSwap", () => {
  countWords();
  // By its message, since the file's input is kept from before the swap and is not marked.
  const field = sending().querySelector(".field:has(.errorlist)");
  (field?.querySelector("input, select, textarea") ?? sending().querySelector(".notice.error"))?.focus();
  field?.querySelector(".errorlist").scrollIntoView({ block: "center" });
});

window.addEventListener("beforeunload", (event) => {
  if (!isSent && "unsaved" in sending().dataset) event.preventDefault();
});

countWords();
