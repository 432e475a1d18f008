// Words, counts and order.

// As `words` in documents/search.py, so that the page and `crosscoref find` agree.
const LETTERS = { ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th" };
function words(text, possessive = false) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[ßłøđðħıæœþ\u0300-\u036f\u00ad]/g, (letter) => LETTERS[letter] ?? "");
  const inside = /(?<=[\p{L}\p{N}])['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)/gu;
  return plain.replace(inside, possessive ? "$1" : "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

// "McDonald's" is typed with and without its ending.
function searchable(...texts) {
  const text = texts.join(" "), owners = text.split(/\s/).filter((token) => /['’‘ʼ`]s/i.test(token));
  return ` ${[...words(text), ...words(owners.join(" "), true)].join(" ")}`;
}

const hasAll = (haystack, wanted) => wanted.every((word) => haystack.includes(` ${word}`));

const counted = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const compare = (a, b) => (a > b) - (a < b);
const byDay = (a, b) => compare(a ?? "undated", b ?? "undated"); // letters follow digits
const period = (first, last) => (first === last ? first : `${first} to ${last}`);
