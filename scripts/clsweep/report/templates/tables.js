"use strict";

const FILTER_FROM_ROWS = 12;
const collator = new Intl.Collator("en", { numeric: true });

function sortKey(cell, numeric) {
  if (!numeric) return cell.textContent || null;
  return "value" in cell.dataset ? Number(cell.dataset.value) : null;
}

// Figures start with the largest and words with A. Cells without a value stay last either way.
function sortBy(table, header) {
  const numeric = header.classList.contains("n");
  const previous = header.getAttribute("aria-sort");
  const descending = previous ? previous === "ascending" : numeric;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => [sortKey(row.cells[header.cellIndex], numeric), row]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (descending ? -1 : 1) * (numeric ? a - b : collator.compare(a, b));
  });
  body.replaceChildren();
  for (const [, row] of keyed) body.append(row);
}

function addSorting(table) {
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sortBy(table, header));
  }
}

// A row stays if it contains every word typed.
function addFilter(table) {
  const rows = Array.from(table.tBodies[0].rows);
  if (rows.length < FILTER_FROM_ROWS) return;
  const bar = document.createElement("div");
  const input = document.createElement("input");
  const count = document.createElement("output");
  bar.className = "filter";
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter rows";
  count.value = `${rows.length} rows`;
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  });
  bar.append(input, count);
  table.parentElement.before(bar);
}

for (const table of document.querySelectorAll("table")) {
  addSorting(table);
  addFilter(table);
}

// Paper cannot be clicked open.
window.addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
