// From a claim to the lines that it cites.
let cited = [];
let place = 0;
let chosen = null;

function clearEvidence() {
  for (const row of $$(".cited", list)) row.classList.remove("cited");
  chosen?.classList.remove("chosen");
  $("#evidence").hidden = true;
}

function closeEvidence() {
  if ($("#transcript").contains(document.activeElement) && chosen) {
    (chosen.querySelector(".cite") ?? chosen).focus({ preventScroll: true });
  }
  clearEvidence();
  chosen = null;
  $("#transcript").classList.remove("open");
}

/** Highlight lines among their neighbours. `source` is the element that cites them, if any. */
function showLines(indices, source = null) {
  clearEvidence();
  clearFilters();
  [cited, chosen] = [indices, source];
  for (const index of indices) rows[index].classList.add("cited");
  if (source) {
    source.classList.add("chosen");
    const claim = $(".said", source)?.textContent ?? source.getAttribute("aria-label") ?? source.textContent;
    $("#evidence-claim").textContent = claim;
    $("#previous").hidden = $("#next").hidden = indices.length < 2;
    $("#evidence").hidden = false;
  }
  $("#transcript").classList.add("open");
  visit(0);
}

function visit(position) {
  place = (position + cited.length) % cited.length;
  $("#evidence-place").textContent = cited.length > 1 ? `${place + 1} of ${cited.length}` : "";
  clearFilters();
  select(cited[place]);
  scrollToLine(cited[place]);
  seek(cited[place]);
}

$("main").addEventListener("click", (event) => {
  const claim = event.target.closest(".claim");
  const link = claim ? $(".cite", claim) : event.target.closest("[data-lines]");
  const selecting = claim && event.target !== link && !getSelection().isCollapsed;
  if (!link || selecting) return;
  event.preventDefault();
  const indices = link.dataset.lines.split(" ").map(Number);
  while (indices.at(-1) < Number(link.dataset.last)) indices.push(indices.at(-1) + 1);
  showLines(indices, claim ?? link);
  const byKeyboard = event.detail === 0;
  if (byKeyboard) rows[current].focus({ preventScroll: true });
});

$("#previous").addEventListener("click", () => visit(place - 1));
$("#next").addEventListener("click", () => visit(place + 1));
$("#dismiss").addEventListener("click", closeEvidence);
$("#close").addEventListener("click", closeEvidence);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !$("dialog[open]")) closeEvidence();
});

// A link from the index may name a line. This waits for the scripts that follow.
addEventListener("load", () => {
  const named = /^#line-(\d+)$/.exec(location.hash);
  if (!named || !rows[named[1]]) return;
  scrollTo(0, 0);
  showLines([Number(named[1])]);
});
