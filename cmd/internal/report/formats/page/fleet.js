// This adds one search and one set of filters to all the tables of a fleet. It goes on from page.js, and writes no markup either.

const ROWS_AT_ONCE = 100; // of each table, since laying out thousands takes seconds
const NAMED = 3; // inventories that a row names

/** @param {number} count */
const spelled = (count) => count.toLocaleString("en");

/**
 * Reads who has a row: for each client, the numbers of the inventories.
 * @param {HTMLTableRowElement} element
 */
function readRow(element) {
  const holders = (element.dataset.holders ?? "").split("\n").map((line) => {
    const [steps, client] = line.split("\t");
    let last = 0;
    return { client, inventories: Uint32Array.from(steps.split(","), (step) => (last += parseInt(step, 36))) };
  });
  const who = /** @type {Element} */ (element.querySelector(".who"));
  const usualWho = who.textContent;
  who.textContent = ""; // the search goes by all inventories, and not by those that are named
  const text = [...element.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
  who.textContent = usualWho;
  const { id, on, check, facet: severity } = element.dataset;
  return { element, holders, who, usualWho, text, id, check, severity, on: on?.match(/\d+/g) ?? [] };
}

/** @param {HTMLElement} bar */
function filterFleet(bar) {
  const inventories = (bar.dataset.roster ?? "").split("\n").map((line) => {
    const [file, ...labels] = line.split("\t");
    return { file, labels, text: line.toLowerCase() };
  });
  const tables = [...document.querySelectorAll("table")].filter((table) => table.querySelector("[data-holders]")).map((table) => {
    const grid = /** @type {HTMLElement} */ (table.parentElement);
    const rows = new Map([...table.tBodies[0].rows].map((row) => [row, readRow(row)]));
    const none = make("p", { className: "note none", textContent: "None match." });
    const more = make("button", { type: "button", className: "more" });
    grid.after(none, more);
    return { table, grid, rows, none, more, name: grid.ariaLabel?.toLowerCase(), room: ROWS_AT_ONCE };
  });
  const rows = tables.flatMap((each) => [...each.rows.values()]);

  /**
   * @param {string} name
   * @param {(string | undefined)[]} values
   */
  const makeChoice = (name, values) => {
    const choice = make("select", { name, ariaLabel: `Filter by ${name}` });
    choice.append(new Option(`Any ${name}`, ""));
    for (const value of new Set(values)) if (value) choice.append(new Option(value, value));
    choice.disabled = choice.length < 2;
    return choice;
  };
  // The labels that many inventories share come before those that name one machine.
  const labels = [...new Set(inventories.flatMap((inventory) => inventory.labels))].sort(collator.compare);
  const byKey = [...Map.groupBy(labels, (label) => label.split("=")[0]).values()].sort((a, b) => a.length - b.length);
  const search = make("input", { type: "search", placeholder: "Search the fleet", ariaLabel: "Search the fleet" });
  const severity = makeChoice("severity", rows.map((row) => row.severity));
  const check = makeChoice("check", rows.map((row) => row.check ?? "").sort(collator.compare));
  const label = makeChoice("label", byKey.flat());
  const client = makeChoice("client", rows.flatMap((row) => row.holders.map((holder) => holder.client)).sort());
  const clear = make("button", { type: "button", textContent: "Clear" });
  const status = make("output", {});
  bar.append(search, severity, check, label, client, clear, status);
  bar.hidden = tables.length === 0;

  /** @type {Map<ReturnType<typeof readRow>, string | null>} The rows that match, and who has each. */
  let matches = new Map();
  const match = () => {
    const [wantedLabel, wantedClient, wantedSeverity, wantedCheck] = [label.value, client.value, severity.value, check.value];
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    /** @type {Map<string, boolean[]>} */
    const fitting = new Map();
    const counted = new Uint32Array(inventories.length);
    let round = 0;
    /**
     * Says who has a row, among the inventories that fit the filters and have these words. It is "" if none has.
     * @param {ReturnType<typeof readRow>} row
     * @param {string[]} needed
     */
    const whoHas = (row, needed) => {
      if (!wantedLabel && !wantedClient && needed.length === 0) return row.usualWho;
      const key = needed.join(" ");
      const fits = fitting.get(key) ??
        inventories.map((each) => (!wantedLabel || each.labels.includes(wantedLabel)) && needed.every((word) => each.text.includes(word)));
      fitting.set(key, fits);
      const found = [];
      round++;
      for (const holder of row.holders) {
        if (wantedClient && holder.client !== wantedClient) continue;
        for (const i of holder.inventories) {
          if (fits[i] && counted[i] !== round) found.push(i);
          counted[i] = round;
        }
      }
      if (found.length === 0) return "";
      const names = found.slice(0, NAMED).map((i) => inventories[i])
        .map(({ file, labels }) => (labels.length > 0 ? `${file} (${labels.join(" ")})` : file));
      return `matches in ${names.join(", ")}${found.length > NAMED ? ` and ${spelled(found.length - NAMED)} more` : ""}`;
    };
    /** @param {ReturnType<typeof readRow>} row */
    const isWanted = (row) => row.check && [row.severity, ""].includes(wantedSeverity) && [row.check, ""].includes(wantedCheck);
    // A severity or a check also narrows the other tables, to what has such a finding.
    const affected = (wantedSeverity || wantedCheck) &&
      new Set(rows.filter((row) => isWanted(row) && whoHas(row, [])).flatMap((row) => row.on));
    matches = new Map();
    for (const row of rows) {
      const who = (!affected || isWanted(row) || affected.has(row.id ?? "")) &&
        whoHas(row, words.filter((word) => !row.text.includes(word)));
      if (who) matches.set(row, who);
    }
  };

  /** @param {boolean} isWhole */
  const show = (isWhole = false) => {
    const counts = tables.map(({ table, grid, rows, none, more, name, room }) => {
      let count = 0;
      for (const element of [...table.tBodies[0].rows]) {
        const row = /** @type {ReturnType<typeof readRow>} */ (rows.get(element));
        const who = matches.get(row);
        const isShown = Boolean(who) && (++count <= room || isWhole);
        if (element.hidden === isShown) element.hidden = !isShown;
        if (isShown && who !== row.who.textContent) row.who.textContent = who ?? "";
      }
      [grid.hidden, none.hidden, more.hidden] = [count === 0, count > 0, count <= room || isWhole];
      more.textContent = `Show more ${name} (${spelled(room)} of ${spelled(count)} are listed)`;
      return `${name} ${spelled(count)} of ${spelled(rows.size)}`;
    });
    status.value = `Matching: ${counts.join(" · ")}`;
  };
  const apply = () => {
    for (const each of tables) each.room = ROWS_AT_ONCE;
    match();
    show();
  };

  bar.addEventListener("input", apply);
  clear.addEventListener("click", () => {
    for (const control of [search, severity, check, label, client]) control.value = "";
    apply();
    search.focus();
  });
  for (const each of tables) {
    each.table.tHead?.addEventListener("click", () => show()); // after it was sorted
    each.more.addEventListener("click", () => {
      each.room *= 5;
      show();
      if (each.more.hidden) each.grid.focus({ preventScroll: true });
    });
  }
  addEventListener("beforeprint", () => show(true));
  addEventListener("afterprint", () => show());
  apply();
}

filterFleet(/** @type {HTMLElement} */ (document.getElementById("fleet")));
