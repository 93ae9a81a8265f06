// Sorting, filtering and opening. The page reads in full without it.

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Orders two entries of a column. Those with no figure come last in both directions.
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @param {number} direction 1 for ascending, -1 for descending
 * @returns {number}
 */
function compare(a, b, direction) {
  const [x, y] = [a.dataset.value, b.dataset.value];
  if (x !== undefined && y !== undefined) return direction * (Number(x) - Number(y));
  if (x !== y) return x === undefined ? 1 : -1;
  /** @type {(entry: HTMLTableCellElement) => string} */
  const words = (entry) => (entry.querySelector(".badge")?.lastChild ?? entry).textContent ?? "";
  return direction * collator.compare(words(a), words(b));
}

/**
 * Turns each column's head into a button that sorts by it.
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function makeSortable(table) {
  const heads = [...table.querySelectorAll("th")];
  const body = table.tBodies[0];
  const rows = [...body.rows];
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
      body.append(...[...rows].sort((a, b) => compare(a.cells[column], b.cells[column], direction)));
    });
  });
}

/**
 * Shows the rows or the disagreements after the form that match its words and its verdict.
 * @param {HTMLFormElement} form
 * @returns {void}
 */
function makeFilter(form) {
  const list = form.nextElementSibling;
  const rows = [...((list?.matches(".table") ? list.querySelector("tbody") : list)?.children ?? [])];
  const texts = rows.map((row) =>
    [...row.children]
      .map((part) => part.textContent)
      .join(" ")
      .toLowerCase(),
  );
  const status = form.querySelector("output");
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const choice = new FormData(form);
    const words = String(choice.get("words")).toLowerCase().split(/\s+/);
    const verdict = String(choice.get("verdict") ?? "");
    rows.forEach((row, place) => {
      const hasVerdict = row.children[0].textContent?.includes(verdict);
      row.toggleAttribute("hidden", !(hasVerdict && words.every((word) => texts[place].includes(word))));
    });
    const shown = rows.filter((row) => !row.hasAttribute("hidden")).length;
    if (status) status.value = shown === rows.length ? "" : `${shown} of ${rows.length} match the filter`;
  });
}

/**
 * Adds a button before a list of disagreements that opens them all, so that they can be read through.
 * @param {Element} list
 * @returns {void}
 */
function addOpenAll(list) {
  const folds = [...list.querySelectorAll("details")];
  if (folds.length === 0) return;
  const button = document.createElement("button");
  button.type = "button";
  button.className = "open-all";
  button.textContent = "Open all";
  button.addEventListener("click", () => {
    const opens = button.textContent === "Open all";
    for (const fold of folds) fold.open = opens;
    button.textContent = opens ? "Close all" : "Open all";
  });
  list.previousElementSibling?.append(button);
}

/**
 * Opens the fold that a link points at, or into.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const target = hash ? document.getElementById(hash.slice(1)) : null;
  const fold = target?.closest("details");
  if (!fold || fold.open) return;
  fold.open = true;
  target?.scrollIntoView();
}

for (const table of document.querySelectorAll("table")) {
  if (!table.closest(".item") && table.tBodies[0].rows.length > 1) makeSortable(table);
}
document.querySelectorAll("form").forEach(makeFilter);
document.querySelectorAll(".disagreements").forEach(addOpenAll);

// A second click on one link changes no hash, so clicks are followed too.
addEventListener("click", ({ target }) => reveal(target instanceof HTMLAnchorElement ? target.hash : ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

// Paper cannot be clicked.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details")].filter((fold) => !fold.open);
  for (const fold of closed) fold.open = true;
  const close = () => {
    for (const fold of closed) fold.open = false;
  };
  addEventListener("afterprint", close, { once: true });
});
