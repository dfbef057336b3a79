// Who spoke when, with a marker for each item. A meeting without times is laid out by line.

const SVG = "http://www.w3.org/2000/svg";
const SECONDS_PER_CHARACTER = 0.07;
const TICK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const MOST_TICKS = 8;
const MARKER_PIXELS = 27;
const MOST_COVERED_BY_MARKERS = 0.65;

// For each line of the open meeting, its start and end as shares of the whole.
let extents = [];

const percentage = (share) => `${(100 * share).toFixed(3)}%`;

function lineExtents(meeting, range) {
  const { lines } = meeting;
  if (!range) return lines.map((_, position) => [position / lines.length, (position + 1) / lines.length]);
  const share = (seconds) => Math.min(1, (seconds - range[0]) / (range[1] - range[0]));
  let start = range[0];
  return lines.map((line) => {
    start = line.start ?? start;
    return [share(start), share(line.end ?? start + SECONDS_PER_CHARACTER * line.text.length)];
  });
}

function lane(name, className, positions) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", "0 0 1000 1");
  drawing.setAttribute("preserveAspectRatio", "none");
  const bars = positions.map((position) => {
    const [start, end] = extents[position].map((share) => 1000 * share);
    return `M${start.toFixed(1)} 0H${Math.max(end, start + 0.8).toFixed(1)}V1H${start.toFixed(1)}z`;
  });
  drawing.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", bars.join(""));
  const made = element("div", `lane ${className}`, element("span", "", oneLine(name)), drawing);
  made.setAttribute("aria-hidden", "true");
  return made;
}

function ticks(meeting, range) {
  const tick = (label, share) => {
    const made = element("span", "", label);
    made.style.left = percentage(share);
    return made;
  };
  if (!range) return [tick(`No times in this transcript: laid out by its ${counted(meeting.lines.length, "line")}`, 0)];
  const [first, last] = range;
  const longest = 3600 * Math.ceil((last - first) / MOST_TICKS / 3600);
  const step = TICK_SECONDS.find((seconds) => (last - first) / seconds <= MOST_TICKS) ?? longest;
  const made = [tick(clock(first), 0)];
  for (let time = step * Math.round(first / step + 1); time <= last; time += step) {
    made.push(tick(clock(time), (time - first) / (last - first)));
  }
  return made;
}

function buildTimeline(meeting) {
  const range = meeting.range;
  extents = lineExtents(meeting, range);
  const named = speakersOf(meeting).slice(0, COLOURED_SPEAKERS);
  const linesOf = (test) => [...meeting.lines.keys()].filter((position) => test(meeting.lines[position].speaker));
  const lanes = named.map((name) => lane(name, speakerClass(meeting, name), linesOf((speaker) => speaker === name)));
  const others = linesOf((speaker) => !named.includes(speaker));
  if (others.length) lanes.push(lane("Others", "", others));

  const [track, inView, markers] = ["track", "in-view", "markers"].map((id) => Object.assign(element("div"), { id }));
  track.append(inView, markers);
  track.addEventListener("click", (event) => {
    const box = track.getBoundingClientRect();
    const share = (event.clientX - box.left) / box.width;
    showPane("transcript");
    revealLines([Math.max(0, extents.findLastIndex(([start]) => start <= share))]);
  });
  const timeline = byId("timeline");
  timeline.className = named.length ? "" : "nameless";
  timeline.replaceChildren(element("div", "lanes", ...lanes, track), element("div", "ticks", ...ticks(meeting, range)));
}

// Moves neighbouring markers `gap` apart. Their stems stay at the true places.
function spreadOut(shares, gap) {
  const spread = [...shares];
  for (let n = 1; n < spread.length; n++) spread[n] = Math.max(spread[n], spread[n - 1] + gap);
  for (let n = spread.length - 1; n >= 0; n--) spread[n] = Math.min(spread[n], (spread[n + 1] ?? 1 + gap) - gap);
  return spread;
}

function drawMarkers() {
  const placed = markedItems(state.meeting);
  const shares = placed.map((item) => extents[item.anchor][0]);
  const gap = MARKER_PIXELS / byId("track").clientWidth;
  // Too many to number become dots.
  const crowded = gap * shares.length > MOST_COVERED_BY_MARKERS;
  const spread = crowded ? shares : spreadOut(shares, gap);
  byId("markers").className = crowded ? "crowded" : "";
  const markers = placed.flatMap((item, index) => {
    const stem = element("span", "stem");
    stem.style.left = percentage(shares[index]);
    const className = `number marker ${item === state.selected ? "selected" : ""}`;
    const marker = button(String(item.number), className, () => jumpToItem(item));
    marker.style.left = percentage(spread[index]);
    marker.title = oneLine(item.text);
    marker.setAttribute("aria-label", `Item ${item.number}: ${marker.title}`);
    marker.tabIndex = -1; // The list offers the keyboard the same jumps.
    return [stem, marker];
  });
  byId("markers").replaceChildren(...markers);
}

function drawInView(first, last) {
  const { style } = byId("in-view");
  style.left = percentage(extents[first][0]);
  style.width = percentage(Math.max(0, extents[last][1] - extents[first][0]));
}
