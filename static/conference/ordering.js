// Move the items of a list up and down.
"use strict";

document.addEventListener("click", ({ target }) => {
  const item = target.dataset.move && target.closest("li");
  if (!item) return;
  // Its neighbour moves instead, so that the button keeps the focus.
  if (target.dataset.move === "up") item.after(item.previousElementSibling ?? "");
  else item.before(item.nextElementSibling ?? "");
});
