// Complete the term that is being typed into a search: a keyword, a tag, a person or a topic.
"use strict";

{
  const source = new URL(document.currentScript.dataset.from, window.location);
  const TERM = /(?:[^\s()":]+:"[^"]*|[^\s()"-][^\s()"]*)$/;
  const list = Object.assign(document.createElement("ul"), { id: "completions", className: "completions", role: "listbox", hidden: true, ariaLabel: "Completions" });
  document.querySelector("main").append(list);
  let box = null;
  let asking = null;

  const isABox = (element) => element.matches('input[type="search"][name="q"]');
  const typed = () => TERM.exec(box.value.slice(0, box.selectionStart));
  const chosen = () => list.querySelector('[aria-selected="true"]');

  function choose(option) {
    chosen()?.setAttribute("aria-selected", "false");
    option?.setAttribute("aria-selected", "true");
    if (option) box.setAttribute("aria-activedescendant", option.id);
    else box.removeAttribute("aria-activedescendant");
  }

  function show(completions) {
    list.replaceChildren(
      ...completions.map(({ term, label }, number) => {
        const option = Object.assign(document.createElement("li"), { id: `completion-${number}`, role: "option" });
        option.appendChild(document.createElement("code")).textContent = term;
        option.appendChild(document.createElement("span")).textContent = label === term ? "" : label;
        return option;
      }),
    );
    const { left, bottom, width } = box.getBoundingClientRect();
    const across = Math.min(Math.max(width, 340), document.documentElement.clientWidth - left - 8);
    Object.assign(list.style, { left: `${left + scrollX}px`, top: `${bottom + scrollY + 4}px`, width: `${across}px` });
    list.hidden = !completions.length;
    box.ariaExpanded = String(!list.hidden);
    choose(null);
  }

  function close() {
    asking?.abort();
    show([]);
  }

  async function ask() {
    asking?.abort();
    const term = typed()?.[0];
    if (!term) return show([]);
    const { signal } = (asking = new AbortController());
    source.searchParams.set("q", term);
    try {
      await new Promise((resolve) => setTimeout(resolve, 120));
      show((await (await fetch(source, { signal })).json()).completions);
    } catch {
      if (!signal.aborted) show([]); // the search works without them
    }
  }

  function take(option) {
    const term = option.firstChild.textContent;
    const isWhole = !/[:#]$/.test(term);
    box.setRangeText(term + (isWhole ? " " : ""), typed()?.index ?? box.selectionStart, box.selectionStart, "end");
    close();
    ask();
  }

  document.addEventListener("focusin", ({ target }) => {
    if (!isABox(target)) return;
    box = Object.assign(target, { autocomplete: "off", role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    box.setAttribute("aria-controls", list.id);
  });
  document.addEventListener("focusout", ({ target }) => target === box && close());
  document.addEventListener("input", ({ target }) => target === box && ask());
  document.addEventListener("keydown", (event) => {
    if (event.target !== box || list.hidden) return;
    if (event.key === "ArrowDown") choose(chosen()?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp") choose(chosen()?.previousElementSibling ?? list.lastElementChild);
    else if (event.key === "Escape") close();
    else if (["Enter", "Tab"].includes(event.key) && chosen()) take(chosen());
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // so that the box keeps the focus
    if (event.target.closest("li")) take(event.target.closest("li"));
  });
}
