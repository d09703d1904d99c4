// Correcting labels and names, and downloading the result.
const savedClasses = bars.map((bar) => bar.getAttribute("class"));
const savedLabels = new Map($$("#by-speaker [data-speaker]").map((name) => [lines[name.value].speaker, name.textContent]));
const newNames = new Map();
let editing = null;
let unsaved = false;

const nameOf = (speaker) => newNames.get(speaker) ?? speaker;
const isRelabelled = (line, index) => line.emotion !== saved.utterances[index].emotion;
const corrections = () => lines.filter(isRelabelled).length + newNames.size;

function relabel(index, emotion) {
  const line = lines[index];
  line.emotion = emotion;
  const changed = isRelabelled(line, index);
  line.confidence = changed ? null : saved.utterances[index].confidence;
  const classes = changed ? `${emotion} corrected` : savedClasses[index];
  const label = $("button", rows[index]);
  label.className = `mood ${classes}`;
  label.textContent = emotion ?? "no label";
  const [top, bottom] = data.bars[emotion ?? "neutral"];
  bars[index].setAttribute("class", classes + (rows[index].hidden ? " unmatched" : ""));
  bars[index].setAttribute("y", -top);
  bars[index].setAttribute("height", top - bottom);
}

/** `speaker` is the name as saved, so that a merge can be undone. */
function rename(speaker, name) {
  if (name === speaker) newNames.delete(speaker);
  else newNames.set(speaker, name);
  const label = newNames.get(speaker) ?? savedLabels.get(speaker);
  saved.utterances.forEach((line, index) => {
    if (line.speaker !== speaker) return;
    lines[index].speaker = name;
    $(".who", rows[index]).textContent = label;
  });
  for (const element of $$("[data-speaker]")) {
    if (saved.utterances[element.dataset.speaker].speaker === speaker) element.textContent = label;
  }
}

function showCorrections() {
  const count = corrections();
  unsaved = count > 0;
  $("main").classList.toggle("stale", count > 0);
  $("#stale").hidden = !count;
  $("#stale-count").textContent = `${counted(count, "correction")}.`;
}

/** The page holds a recording's path from its own folder. A report holds the whole path. */
function wholePath(path, number) {
  if (location.protocol !== "file:" || !player) return path;
  return decodeURIComponent(new URL(recordings[number].url, location).pathname).replace(/^\/(?=[a-z]:)/i, "");
}

function correctedReport() {
  const media = saved.source.media.map((item, number) => ({
    ...item,
    path: wholePath(item.path, number),
    speaker: item.speaker === null ? null : nameOf(item.speaker),
  }));
  const report = { ...saved, source: { ...saved.source, media }, utterances: lines };
  if (!corrections()) return report;
  // What was written about the old labels and names must not be shown beside the new ones.
  const names = new Set(lines.map((line) => line.speaker));
  return {
    ...report,
    topics: saved.topics.map((topic) => ({ ...topic, summary: [] })),
    participants: [...names].map((name) => ({ name, arc: [], summary: [] })),
    summary: [],
    decisions: [],
    actions: [],
    run: { ...saved.run, checks: {} },
  };
}

for (const button of $$(".download")) {
  button.addEventListener("click", () => {
    const file = new Blob([JSON.stringify(correctedReport(), null, 2), "\n"], { type: "application/json" });
    Object.assign(make("a", ""), { href: URL.createObjectURL(file), download: button.dataset.name }).click();
    unsaved = false;
  });
}

list.addEventListener("click", (event) => {
  if (!event.target.matches(".line button")) return;
  editing = lineOf(event.target);
  $("#relabel blockquote").textContent = $("p", rows[editing]).textContent;
  for (const choice of $$(".choices button")) {
    choice.setAttribute("aria-pressed", choice.value === lines[editing].emotion);
  }
  $("#relabel").showModal();
  $(".choices [aria-pressed=true]")?.focus();
});

for (const choice of $$(".choices button")) {
  choice.addEventListener("click", () => {
    relabel(editing, choice.value);
    $("#relabel").close();
    showCorrections();
  });
}

for (const button of $$(".rename")) {
  button.addEventListener("click", () => {
    editing = lineOf(button);
    $("#new-name").value = lines[editing].speaker ?? "";
    $("#rename").showModal();
    $("#new-name").select();
  });
}

function applyName() {
  $("#new-name").value = $("#new-name").value.trim();
  if (!$("#new-name").reportValidity()) return;
  rename(saved.utterances[editing].speaker, $("#new-name").value);
  $("#rename").close();
  applyFilters();
  showCorrections();
}

$("#apply-name").addEventListener("click", applyName);
$("#new-name").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  applyName();
});
for (const button of $$(".cancel")) button.addEventListener("click", () => button.closest("dialog").close());

$("#undo").addEventListener("click", () => {
  lines.forEach((line, index) => isRelabelled(line, index) && relabel(index, saved.utterances[index].emotion));
  for (const speaker of [...newNames.keys()]) rename(speaker, speaker);
  applyFilters();
  showCorrections();
});

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
