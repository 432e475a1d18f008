// Words, snippets and counts.

// As `words` in documents/search.py, so that the page and `crosscoref find` agree.
function words(text) {
  const plain = text.normalize("NFKD").toLowerCase().replaceAll("ß", "ss").replace(/[\u0300-\u036f\u00ad]/g, "");
  return plain.replace(/(?<=[\p{L}\p{N}])['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

const searchable = (...texts) => ` ${words(texts.join(" ")).join(" ")}`;
const hasAll = (haystack, wanted) => wanted.every((word) => haystack.includes(` ${word}`));

// What comes before and after a span: whole words, of its own paragraph.
function around(text, start, end, reach = 70) {
  const before = text.slice(Math.max(start - reach, 0), start).split(/\n\s*\n/);
  const after = text.slice(end, end + reach).split(/\n\s*\n/);
  return [
    before.length > 1 || start <= reach ? before.at(-1) : before[0].replace(/^\S*\s*/, "…"),
    after.length > 1 || end + reach >= text.length ? after[0] : after[0].replace(/\s*\S*$/, "…"),
  ];
}

const counted = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const period = (first, last) => (first === last ? first : `${first} to ${last}`);
