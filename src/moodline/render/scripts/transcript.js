// The transcript: searching, filtering, and moving to a line.
const list = $("#lines");
const filters = $$(".filters > *");
const MOST_HIGHLIGHTS = 500;
let current = null;
let searchTexts;

function applyFilters() {
  const query = searchable($("#search").value.trim());
  const speaker = lines[$("#by-speaker").value]?.speaker;
  const label = $("#by-emotion")?.value;
  searchTexts ??= rows.map((row) => searchable($("p", row).textContent));
  const matches = (line, index) =>
    searchTexts[index].includes(query) &&
    (speaker === undefined || line.speaker === speaker) &&
    (label === "felt" ? line.emotion && line.emotion !== "neutral" : !label || bars[index].classList.contains(label));

  lines.forEach((line, index) => {
    const hidden = !matches(line, index);
    if (rows[index].hidden === hidden) return;
    rows[index].hidden = hidden;
    bars[index].classList.toggle("unmatched", hidden);
  });
  for (const batch of list.children) {
    const shown = $$(".line:not([hidden])", batch).length;
    batch.hidden = !shown;
    batch.style.setProperty("--lines", shown);
  }
  const shown = rows.filter((row) => !row.hidden);
  const filtered = filters.some((filter) => filter.value);
  list.classList.toggle("filtered", filtered);
  $("#matches").textContent = filtered ? `${shown.length} of ${counted(rows.length, "line")}` : "";
  highlightMatches(query ? shown.slice(0, MOST_HIGHLIGHTS) : [], query);
}

function highlightMatches(shown, query) {
  if (!CSS.highlights) return;
  const ranges = shown.flatMap((row) => {
    const node = $("p", row).firstChild;
    const text = searchTexts[lineOf(row)];
    // Where folding changed the length, places in one text are not places in the other.
    if (text.length !== node.length) return [];
    const range = new Range();
    range.setStart(node, text.indexOf(query));
    range.setEnd(node, text.indexOf(query) + query.length);
    return [range];
  });
  CSS.highlights.set("found", new Highlight(...ranges));
}

function clearFilters() {
  if (!filters.some((filter) => filter.value)) return;
  for (const filter of filters) filter.value = "";
  applyFilters();
}

/** Make a line the current one. Only its label is a tab stop, or there would be thousands. */
function select(index) {
  for (const [line, chosen] of [[current, false], [index, true]]) {
    rows[line]?.classList.toggle("current", chosen);
    rows[line]?.querySelector("button")?.setAttribute("tabindex", chosen ? 0 : -1);
  }
  current = index;
  rows[index].tabIndex = -1;
  moveCursor(index);
}

function scrollToLine(index) {
  const batch = rows[index].parentElement;
  // A batch has its true height only once it is laid out, and the line must not move after.
  for (const near of [batch.previousElementSibling, batch, batch.nextElementSibling]) {
    near?.classList.add("near");
  }
  const offset = rows[index].getBoundingClientRect().top - list.getBoundingClientRect().top;
  list.scrollTop += offset - list.clientHeight * 0.25;
}

for (const filter of filters) {
  filter.addEventListener("input", () => {
    applyFilters();
    list.scrollTop = 0;
  });
}

list.addEventListener("click", (event) => {
  if (!event.target.closest(".line")) return;
  select(lineOf(event.target));
  if (!event.target.closest("button")) seek(current, { play: event.target.matches("time") });
});

list.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && current !== null && !event.target.matches("button")) {
    seek(current, { play: true });
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  let index = (current ?? -1) + step;
  while (rows[index]?.hidden) index += step;
  if (!rows[index]) return;
  select(index);
  rows[index].focus();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  $("#search").focus();
});
