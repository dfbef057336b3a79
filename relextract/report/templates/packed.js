// The transcripts of a large log. They follow this script in the file, so the log shows before they are read.

const isPacked = meetings.some((meeting) => !meeting.whole);
const fileRead = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
let vocabulary;

async function unpacked(name) {
  await fileRead;
  const binary = atob(byId(`packed-${name}`).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = binary.charCodeAt(n);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

async function unpack(meeting) {
  if (!meeting.whole) setTranscript(meeting, JSON.parse(await unpacked(meeting.index)));
}

// Keeps only the keys, which take a fraction of the lines' memory.
async function scan(meeting) {
  if (meeting.whole || meeting.keys) return;
  const { speaker, text } = JSON.parse(await unpacked(meeting.index));
  meeting.keys = searchKeys(text.map((said, n) => lineText({ speaker: speaker[n], text: said })));
}

// The numbers of the meetings that have a word with this start. A space after it asks for the whole word.
function holdersOf(words, start) {
  const holders = new Set();
  for (let at = words.indexOf(`\n${start}`); at >= 0 && words.startsWith(start, at + 1); ) {
    const end = words.indexOf("\n", at + 1);
    let number = 0;
    for (const step of words.slice(words.indexOf(" ", at) + 1, end).split(",")) holders.add((number += Number(step)));
    at = words.startsWith(start, end + 1) ? end : words.indexOf(`\n${start}`, end);
  }
  return holders;
}

// Those of the meetings that have all of the query's words somewhere. Only they need a scan.
async function candidatesAmong(shown, query) {
  if (!isPacked) return shown;
  const words = await (vocabulary ??= unpacked("vocabulary"));
  const terms = query.map((forms) => forms.map((form) => form.match(/[^ ]+ ?/g).map((start) => holdersOf(words, start))));
  return shown.filter(({ index }) => terms.every((forms) => forms.some((sets) => sets.every((set) => set.has(index)))));
}
