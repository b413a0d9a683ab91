// Quick reviewing: a key for each button, and a failed request costs nothing that was typed.
"use strict";

const isTyping = (target) => target.matches('textarea, select, input:not([type="radio"], [type="checkbox"])');

function sayUnsaved(words) {
  const status = document.querySelector("#quick .saving");
  status.textContent = `That was not saved. ${words}`;
  status.className = "saving notice error";
}

function focusOnThePaper() {
  const form = document.getElementById("quick");
  const first = form.querySelector('[aria-invalid="true"], input[name="score"]') ?? form.querySelector("h1");
  first.focus({ preventScroll: !first.ariaInvalid });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isTyping(event.target)) return document.querySelector("#quick h1").focus({ preventScroll: true });
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  const isInTheScore = event.target.name === "score" && /^[a-z]$/i.test(event.key);
  if (isTyping(event.target) && !isInTheScore) return;
  const control = document.querySelector(`main [data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  if (control.matches("details[open] > summary")) control.parentElement.querySelector("textarea")?.focus();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // Signing in again, in another tab, changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
  if (token && detail.verb === "post") detail.parameters.csrfmiddlewaretoken = token[1];
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.serverResponse.includes('id="quick"')) return;
  detail.shouldSwap = false;
  const isSignedOut = detail.xhr.status < 400 || detail.xhr.status === 403;
  sayUnsaved(isSignedOut ? "Sign in again in another tab, and then try again." : "Try again in a moment.");
});

document.addEventListener("htmx:sendError", () => sayUnsaved("The connection failed. Try again: it will not count twice."));
document.addEventListener("htmx:afterSettle", focusOnThePaper);
focusOnThePaper();
