// The timeline: pointing at a line, zooming, and the folded lanes.
const chart = $("#chart");
const tip = $("#tip");
const TIP_LENGTH = 280;
const extents = bars.map((bar) => {
  const left = Number(bar.getAttribute("x")) / 1000;
  return [left, left + Number(bar.getAttribute("width")) / 1000];
});

function moveCursor(index) {
  $("#cursor").hidden = false;
  $("#cursor").style.left = `${(extents[index][0] + extents[index][1]) * 50}%`;
}

const linesIn = (track) => $$("rect", track.closest(".folded") ?? track).map((bar) => Number(bar.dataset.line));

/** The line nearest to the pointer, since a bar may be narrower than a pixel. */
function lineAt(event) {
  const pin = event.target.closest(".pin");
  if (pin) return parseInt(pin.dataset.lines);
  const track = event.target.closest(".track");
  if (!track) return null;
  if (event.target.matches("rect:not(.neutral)")) return lineOf(event.target);
  const box = track.getBoundingClientRect();
  const x = (event.clientX - box.left) / box.width;
  const distance = (index) => Math.max(extents[index][0] - x, x - extents[index][1], 0);
  return linesIn(track).reduce((best, index) => (distance(index) < distance(best) ? index : best));
}

function describeLabel(index) {
  const label = $("button", rows[index])?.classList;
  const { emotion, confidence, inferred, signals = {} } = lines[index];
  if (!label || !emotion) return [];
  const percent = (share) => `${Math.round(share * 100)}%`;
  const facts = [];
  if (label.contains("corrected")) facts.push(inferred ? `corrected from ${inferred}` : "corrected");
  else facts.push(label.contains("given") ? "given in the input" : "inferred");
  if (confidence !== null) facts.push(`${percent(confidence)} confidence`);
  if (label.contains("doubtful")) facts.push("doubtful");
  const votes = Object.entries(signals).flatMap(([signal, shares]) =>
    Object.entries(shares)
      .sort((a, b) => b[1] - a[1])
      .slice(0, 1)
      .map(([likeliest, share]) => `${signal}: ${likeliest} ${percent(share)}`),
  );
  return [moodLabel(emotion), facts.join(" · "), make("div", "", votes.join(" · "))];
}

function showTip(index, x, y) {
  const row = rows[index];
  const text = $("p", row).textContent;
  $("b", tip).textContent = $(".who", row).textContent;
  $(".facts", tip).textContent = [$("time", row).textContent, `line ${index}`].filter(Boolean).join(" · ");
  $("p", tip).textContent = text.length > TIP_LENGTH ? `${text.slice(0, TIP_LENGTH)}…` : text;
  $("div", tip).replaceChildren(...describeLabel(index));
  tip.hidden = false;
  const fitsBelow = y + 24 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(x - 24, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${fitsBelow ? y + 20 : y - 16 - tip.offsetHeight}px`;
}

addEventListener("pointermove", (event) => {
  if (event.pointerType === "touch" || !(event.target instanceof Element)) return;
  const index = event.target.matches(".line button") ? lineOf(event.target) : lineAt(event);
  if (index === null) tip.hidden = true;
  else showTip(index, event.clientX, event.clientY);
});
for (const type of ["focusout", "pointerdown", "wheel"]) {
  addEventListener(type, () => (tip.hidden = true), { passive: true });
}

chart.addEventListener("click", (event) => {
  const index = lineAt(event);
  if (index !== null && !event.target.closest(".pin")) showLines([index]);
});

chart.addEventListener("keydown", (event) => {
  if (!event.target.matches(".track")) return;
  const turns = linesIn(event.target).sort((a, b) => a - b);
  const index = {
    ArrowRight: turns.find((turn) => turn > (current ?? -1)) ?? turns.at(-1),
    ArrowLeft: turns.findLast((turn) => turn < current) ?? turns[0],
    Home: turns[0],
    End: turns.at(-1),
  }[event.key];
  if (index === undefined) return;
  event.preventDefault();
  showLines([index]);
  bars[index].scrollIntoView({ block: "nearest", inline: "center" });
  const box = bars[index].getBoundingClientRect();
  showTip(index, box.left, box.bottom);
});

function zoomTo(zoom) {
  const centre = current === null ? (chart.scrollLeft + chart.clientWidth / 2) / chart.scrollWidth : extents[current][0];
  $("#timeline").style.setProperty("--zoom", zoom);
  for (const ticks of $$(".ticks")) ticks.hidden = ticks.dataset.zoom !== zoom;
  for (const button of $$("#zoom button")) button.setAttribute("aria-pressed", button.dataset.zoom === zoom);
  chart.scrollLeft = centre * chart.scrollWidth - chart.clientWidth / 2;
}

for (const button of $$("#zoom button")) button.addEventListener("click", () => zoomTo(button.dataset.zoom));
addEventListener("beforeprint", () => zoomTo("1"));

function foldMinorLanes(folded) {
  $("#minor").classList.toggle("folded", folded);
  $("#unfold").setAttribute("aria-expanded", !folded);
  $$("#minor .track").forEach((track, number) => (track.tabIndex = folded && number ? -1 : 0));
}

if ($("#minor")) {
  foldMinorLanes(true);
  $("#unfold").addEventListener("click", () => foldMinorLanes(!$("#minor").classList.contains("folded")));
}
