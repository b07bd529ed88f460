// @ts-check
"use strict";
// This adds sorting and filtering to a page that is whole without it. It never writes markup.

const SHORT_TABLE = 10; // rows that need no filter
const collator = new Intl.Collator("en", { numeric: true });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = [...table.rows[0].cells];
  headers.forEach((header, column) => {
    if (!header.textContent || rows.length < 2) return;
    const button = make("button", { type: "button", textContent: header.textContent });
    header.replaceChildren(button);
    button.addEventListener("click", () => {
      const isNumeric = "sort" in rows[0].cells[column].dataset;
      const wasSorted = header.getAttribute("aria-sort");
      const descends = wasSorted ? wasSorted === "ascending" : isNumeric;
      const keyed = rows.map((row) => ({ row, key: row.cells[column].dataset.sort ?? row.cells[column].textContent ?? "" }));
      keyed.sort((a, b) => (isNumeric ? Number(a.key) - Number(b.key) : collator.compare(a.key, b.key)) * (descends ? -1 : 1));
      const sorted = document.createDocumentFragment();
      body.replaceChildren();
      for (const { row } of keyed) sorted.append(row);
      body.append(sorted);
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", descends ? "descending" : "ascending");
    });
  });
}

/**
 * Returns a function that sets the filter. A row needs all the words, or the whole name in quotes.
 * @param {HTMLElement} grid
 * @param {HTMLTableRowElement[]} rows
 * @returns {(words: string, facet: string) => void}
 */
function makeFilterable(grid, rows) {
  const label = `Filter ${grid.ariaLabel?.toLowerCase()}`;
  const search = make("input", { type: "search", placeholder: label, ariaLabel: label });
  const choice = make("select", { ariaLabel: `${label} by ${grid.dataset.facet}` });
  const status = make("output", {});
  const facets = new Set(rows.map((row) => row.dataset.facet ?? ""));
  choice.append(new Option(`Any ${grid.dataset.facet}`, ""), ...[...facets].map((facet) => new Option(facet, facet)));
  choice.hidden = facets.size < 2;
  const controls = make("div", { className: "controls" });
  controls.append(search, choice, status);
  grid.before(controls);

  /** @type {string[] | undefined} */
  let texts;
  const apply = () => {
    const known = (texts ??= rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()));
    const words = search.value.toLowerCase().split(/\s+/);
    const quoted = /^"(.*)"$/.exec(search.value)?.[1];
    let shown = 0;
    rows.forEach((row, i) => {
      const matches = quoted && row.dataset.name ? row.dataset.name === quoted : words.every((word) => known[i].includes(word));
      row.hidden = !(matches && [row.dataset.facet, ""].includes(choice.value));
      if (!row.hidden) shown++;
    });
    status.value = shown === rows.length ? "" : `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")} shown`;
  };
  controls.addEventListener("input", apply);
  return (words, facet) => {
    [search.value, choice.value] = [words, facet];
    apply();
  };
}

/** @type {Map<Element | null, ReturnType<typeof makeFilterable>>} */
const filters = new Map();
for (const table of document.querySelectorAll("table")) {
  const grid = /** @type {HTMLElement} */ (table.parentElement);
  const rows = [...table.tBodies[0].rows];
  makeSortable(table);
  if (rows[0].dataset.holders) continue; // a fleet's tables share their filters
  if (rows.length > SHORT_TABLE || grid.dataset.facet) filters.set(grid.closest("section"), makeFilterable(grid, rows));
}

document.querySelector(".map")?.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const server = target.closest("[data-server]")?.getAttribute("data-server");
  const tools = document.getElementById("tools");
  if (!server || !tools) return;
  const tool = target.closest("[data-tool]")?.getAttribute("data-tool");
  filters.get(tools)?.(tool ? `"${tool}"` : "", server);
  tools.scrollIntoView();
  /** @type {HTMLElement | null} */ (tools.querySelector(".grid"))?.focus({ preventScroll: true });
});

// A link to a check must find it, whatever the filter.
document.querySelector("#findings table")?.addEventListener("click", (event) => {
  if (event.target instanceof HTMLAnchorElement) filters.get(document.getElementById("checks"))?.("", "");
});
