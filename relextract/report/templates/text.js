// Building elements, and finding and highlighting words. The scripts are joined in one scope.
// What a transcript holds reaches the document only as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(label, className, onClick) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    onClick();
  });
  return made;
}

function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// Replaces unit for unit, so that offsets into the text still hold.
function printable(text) {
  return text.replace(/[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

function oneLine(text) {
  return printable(text.replace(/\s+/g, " ").trim());
}

function attribution(line) {
  return oneLine(`${line.start === null ? "" : clock(line.start)} ${line.speaker ?? ""}`);
}

// Lower case without accents, at the same length: a search for "ines" finds "Inés".
function folded(text) {
  return text
    .replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[\u2018\u2019]/g, "'")
    .toLowerCase();
}

function searchTerms(query) {
  return [...folded(query).matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)].map((match) => match[1] ?? match[0]);
}

// Nodes that show the text with its marks, each [start, end, class], and every search term in it.
function markedText(text, marks, terms) {
  const shown = printable(text);
  if (!marks.length && !terms.length) return [shown];
  const classes = new Array(text.length).fill("");
  for (const [start, end, name] of marks) classes.fill(name, start, end);
  const searchable = folded(text);
  for (const term of terms) {
    for (let at = searchable.indexOf(term); at >= 0; at = searchable.indexOf(term, at + term.length)) {
      classes.fill("hit", at, at + term.length);
    }
  }
  const nodes = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (classes[end] === classes[start]) continue;
    const piece = shown.slice(start, end);
    nodes.push(classes[start] ? element("mark", classes[start], piece) : piece);
    start = end;
  }
  return nodes;
}
