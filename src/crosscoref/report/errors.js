"use strict";
// Filters the errors by kind, error, cause, scope, topic and words, and keeps the counts true.
const form = document.querySelector("form");

function filter() {
  const wanted = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  const shown = (part) => part.querySelectorAll("tbody tr:not([hidden])").length;
  for (const row of document.querySelectorAll("tbody tr")) {
    const sort = row.closest("details").dataset, text = row.textContent.toLowerCase();
    const fits = ({ name, value }) => (name === "topic" ? [row.dataset.a, row.dataset.b] : [sort[name]]).includes(value);
    row.hidden = !chosen.every(fits) || !wanted.every((word) => text.includes(word));
  }
  for (const part of document.querySelectorAll("details, section")) {
    part.querySelector(".count").textContent = shown(part);
    part.hidden = !shown(part);
    if (wanted.length && part.matches("details")) part.open = true;
  }
  form.elements.shown.value = `${shown(document)} of ${document.querySelectorAll("tbody tr").length} errors`;
}

form.oninput = filter;
form.onsubmit = (event) => event.preventDefault();
addEventListener("pageshow", () => setTimeout(filter)); // once the browser has refilled the form
