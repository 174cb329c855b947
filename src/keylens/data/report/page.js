"use strict";

const tip = document.getElementById("tip");
const places = JSON.parse(document.getElementById("places")?.textContent ?? "null");

// The bar or time at a share of the piece's length.
const nameAt = (share) => places.names[Math.max(0, Math.min(places.names.length - 1, Math.floor(share * places.names.length)))];

function hover(id, describe) {
  const chart = document.getElementById(id);
  if (!chart) return;
  chart.onpointermove = chart.onpointerdown = (event) => {
    const box = chart.getBoundingClientRect();
    const text = describe(event.target, (event.clientX - box.left) / box.width);
    tip.hidden = !text;
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${event.clientY - 36}px`;
  };
  chart.onpointerleave = (event) => (tip.hidden = event.pointerType === "mouse");
}

for (const segment of document.querySelectorAll("#timeline [title]")) {
  segment.dataset.key = segment.title.split(": ").pop();
  segment.removeAttribute("title");
}
hover("timeline", (target, share) => `${places.unit} ${nameAt(share)}: ${target.closest("[data-key]")?.dataset.key}`.trim());
hover("keyscape", (target, share) => {
  if (!target.dataset.key) return "";
  const half = places.lengths[places.lengths.length - 1 - target.y.baseVal.value] / 2;
  return `${places.unit && "bars"} ${nameAt(share - half)} to ${nameAt(share + half)}: ${target.dataset.key}`.trim();
});

const collator = new Intl.Collator(undefined, { numeric: true });
for (const heading of document.querySelectorAll(".sortable th")) {
  heading.tabIndex = 0;
  heading.onkeydown = (event) => event.key === "Enter" && heading.click();
  heading.onclick = () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex], row]);
    const value = (cell) => cell.dataset.value ?? cell.textContent;
    rows.sort(([a], [b]) => !value(a) - !value(b) || sign * (value(a) - value(b) || collator.compare(value(a), value(b))));
    body.replaceChildren();
    for (const [, row] of rows) body.append(row);
  };
}
