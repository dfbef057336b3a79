// Building elements, and highlighting words. The scripts are joined in one scope.
// What a transcript holds reaches the document only as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);

// A corrected copy of the page starts from these.
const blankApp = byId("app").outerHTML;
const ownScript = document.currentScript;
const ownStyle = byId("style");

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

// When and by whom a line was said. Without a time, it is cited by its number.
function attribution(meeting, position) {
  const { start, speaker } = meeting.lines[position];
  if (start !== null) return oneLine(`${clock(start)} ${speaker ?? ""}`);
  return [`line ${position + 1}`, oneLine(speaker ?? "")].filter(Boolean).join(", ");
}

// Teams writes "Holloway, Maren".
const listed = (names) => oneLine(names.join(names.some((name) => name.includes(",")) ? "; " : ", "));

// Nodes that show the text with its marks, each [start, end, class, title], and the query's terms in it.
function markedText(text, marks, query) {
  const shown = printable(text);
  const all = [...marks, ...termSpans(text, query)];
  if (!all.length) return [shown];
  const covering = new Array(text.length).fill(null);
  for (const mark of all) covering.fill(mark, mark[0], mark[1]);
  const nodes = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (covering[end] === covering[start]) continue;
    const piece = shown.slice(start, end);
    const [, , className, title] = covering[start] ?? [];
    nodes.push(className ? Object.assign(element("mark", className, piece), title && { title }) : piece);
    start = end;
  }
  return nodes;
}

// The marks of an item's relations in one line. Their spans count an emoji as one, and JavaScript as two.
function relationMarks(item, { id, text }) {
  const units = (points) => [...text].slice(0, points).join("").length;
  const relations = item.relations.filter((relation) => relation.utterance === id);
  // Indicators come last, since one relation's indicator may lie inside another's argument.
  return ["argument", "indicator"].flatMap((role) =>
    relations.map((relation) => [...relation[`${role}_span`].map(units), role, relation.label]),
  );
}
