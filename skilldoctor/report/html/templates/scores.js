"use strict";
const byId = (id) => document.getElementById(id);
const table = byId("skills");
const rows = [...table.tBodies[0].rows].map((element) => {
  const [skill, ...figures] = element.cells;
  const name = skill.querySelector("a").textContent;
  return {
    element,
    keys: [name, ...figures.map((cell) => parseInt(cell.textContent, 10))],
    text: `${name} ${skill.querySelector(".place").textContent} ${element.dataset.rules}`.toLowerCase(),
  };
});

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const grade = byId("grade").value;
  const having = byId("having").value;
  let shown = 0;
  for (const { element, text } of rows) {
    const fits = words.every((word) => text.includes(word)) && element.dataset.having.includes(having);
    element.hidden = !fits || (grade !== "" && element.dataset.grade !== grade);
    shown += !element.hidden;
  }
  byId("count").textContent = shown === rows.length ? shown : `${shown} / ${rows.length}`;
  byId("nothing").hidden = shown > 0;
}

function sort(heading) {
  const flipped = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
  const order = flipped ?? heading.dataset.first ?? "ascending";
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const column = heading.cellIndex;
  const compare = column === 0 ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
  rows.sort((a, b) => compare(a.keys[column], b.keys[column]) * (order === "ascending" ? 1 : -1));
  table.tBodies[0].replaceChildren(...rows.map((row) => row.element));
}

for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sort(heading));
byId("filters").addEventListener("input", filter);
byId("filters").hidden = false;
// A browser puts back what was typed when the reader returns from another page.
addEventListener("pageshow", filter);
