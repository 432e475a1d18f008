"use strict";
// Filters the errors. The address holds the filters, and the form and the list are drawn from it.
const form = document.querySelector("form");
const fields = [...form.querySelectorAll("select, input")];

// An underscore is part of a word, as it is of a document's name.
const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
const errors = [...document.querySelectorAll(".error")].map((element) => {
  const pieces = [...element.querySelectorAll(".piece")].map((piece) => piece.textContent);
  return { element, words: words(pieces.join(" ")) };
});

// A word that some error has is matched whole, and any other by its beginning.
function matcher(wanted) {
  const isWhole = errors.some((error) => error.words.includes(wanted));
  return (word) => (isWhole ? word === wanted : word.startsWith(wanted));
}

function draw() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    const value = address.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  const chosen = fields.filter((field) => field.matches("select") && field.value);
  const matchers = words(form.elements.words.value).map(matcher);
  for (const { element, words } of errors) {
    const isChosen = chosen.every(({ name, value }) => JSON.parse(element.dataset.filters)[name].includes(value));
    element.hidden = !isChosen || !matchers.every((matches) => words.some(matches));
  }
  const shown = errors.filter((error) => !error.element.hidden).length;
  form.elements.shown.value = `${shown} of ${errors.length} errors`;
}

// A query is one step in the history, however it was typed.
form.addEventListener("input", ({ target }) => {
  const address = `#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  const wasSearching = new URLSearchParams(location.hash.slice(1)).has("words");
  if (target.name === "words" && wasSearching) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  draw();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", draw);
draw();
