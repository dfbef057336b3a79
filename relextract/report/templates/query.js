// What a search matches, as in records/query.py. A query is a list of terms, and a term a list of forms.

const SCALES = [[3, "thousand"], [3, "k"], [6, "million"], [6, "m"], [9, "billion"], [9, "bn"]];

// The key of each text, one a line: its words in lower case, between single spaces.
function searchKeys(texts) {
  return texts
    .map((text) => ` ${text.replaceAll("\n", " ")} `)
    .join("\n")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/,(?<=\d,)(?=\d{3}(?!\d))/g, "")
    .replace(/\.(?<=\d\.)00(?!\d)/g, "")
    .replace(/\d+(?:\.\d+)?/g, " $& ")
    .replace(/[^a-z0-9\n .\x80-\uffff]|\.(?!\d)/g, " ") // Unicode classes are slow, so they see only what is not ASCII.
    .replace(/[\x80-\uffff]+/g, (run) => run.replace(/[^\p{L}\p{N}]/gu, " "))
    .replace(/ {2,}/g, " ");
}

const searchKey = (text) => searchKeys([text]);
const lineText = ({ speaker, text }) => `${speaker ?? ""} ${text}`;
const matches = (query, key) => query.every((forms) => forms.some((form) => key.includes(form)));

function queryOf(words, spellings) {
  const pairs = spellings.map((pair) => pair.map(searchKey));
  return [...words.matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)].flatMap(([word, phrase]) => {
    const key = searchKey(phrase ?? word);
    const term = phrase || /\d $/.test(key) ? key : key.trimEnd();
    return key.trim() ? [[...new Set([term, ...amountForms(key.trim()), ...speltForms(term, key, pairs)])]] : [];
  });
}

function amountForms(key) {
  const [, whole, fraction = "", scale] = key.match(/^(\d+)(?:\.(\d+))?(?: (\w+))?$/) ?? [];
  const [places] = SCALES.find(([, name]) => name === scale) ?? [0];
  if (!whole || fraction.length > places || (scale && !places)) return [];
  const digits = whole + fraction.padEnd(places, "0");
  const scaled = SCALES.filter(([zeros]) => zeros < digits.length && digits.length <= zeros + 3).map(
    ([zeros, name]) => `${digits.slice(0, -zeros)}.${digits.slice(-zeros).replace(/0+$/, "")} ${name}`,
  );
  return [digits, ...scaled].map(searchKey);
}

function speltForms(term, key, pairs) {
  const rights = pairs.filter(([heard]) => key.includes(heard)).map(([heard, right]) => key.replaceAll(heard, right));
  const heards = pairs.flatMap(([heard, right]) => [
    ...(right.includes(term) ? [heard] : []),
    ...[key, ...rights].filter((whole) => whole.includes(right)).map((whole) => whole.replaceAll(right, heard)),
  ]);
  return [...rights, ...heards];
}

// The positions of the lines that match, given their keys.
function matchingKeys(query, keys) {
  if (!query.length || !matches(query, keys)) return [];
  const positions = [];
  keys.split("\n").forEach((key, position) => matches(query, key) && positions.push(position));
  return positions;
}

// Marks for the places where a text has the query's terms. Keys have no offsets, so each form is looked for anew.
function termSpans(text, query) {
  if (!query.length) return [];
  const plain = text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0]);
  return query.flat().flatMap((form) => {
    const words = form.trim().split(" ").map((word) => (/^\d/.test(word) ? [...word].join(",?") : word));
    const [first, last] = [words[0], words.at(-1)].map((word) => (/^\d/.test(word) ? "\\d" : "\\p{L}"));
    const pattern = `(?<!${first})${words.join("[^\\p{L}\\p{N}]*")}${form.endsWith(" ") ? `(?!${last})` : ""}`;
    return [...plain.matchAll(new RegExp(pattern, "giu"))].map((hit) => [hit.index, hit.index + hit[0].length, "hit"]);
  });
}
