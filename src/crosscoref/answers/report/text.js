// Words, counts and order.

// Text is folded as by `words` in documents/search.py, so that the page and `find` agree.
const LETTERS = { ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const ACCENTS = /[ßłøđðħıæœþς\u0300-\u036f\u00ad]/g;
const INSIDE_WORDS = /(?<=[\p{L}\p{N}])['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)/gu;

function words(text, keepPossessive = false) {
  const plain = text.normalize("NFKD").toLowerCase().replace(ACCENTS, (letter) => LETTERS[letter] ?? "");
  return plain.replace(INSIDE_WORDS, keepPossessive ? "$1" : "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

// A text's words between spaces. "McDonald's" is typed with and without its ending, so both are kept.
function searchable(text) {
  const owners = /['’‘ʼ`]s/i.test(text) ? words(text, true) : [];
  return ` ${[...words(text), ...owners].join(" ")} `;
}

function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

const period = ({ first, last }) => (first === last ? first : `${first} to ${last}`);
const distinct = (items) => [...new Set(items)];
const compare = (a, b) => (a > b) - (a < b);

// For developments and events. Letters follow digits, so the undated come last.
const byDate = (a, b) => compare(a.order || "undated", b.order || "undated");
