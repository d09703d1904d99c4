// The table across conversations. All rows are sorted and searched; a page of them is drawn.
const PAGE = 100;
const MOST_CAUSES = 10;
const badlyButton = $("#ended-badly");
const view = { sort: null, direction: 1, badly: false };

/** How unpleasant an ending was. Anyone's bad ending counts before another's pleasant one. */
function endingOf(speakers, badEndings) {
  const weight = (emotion) => data.scale.indexOf(emotion ?? "neutral");
  if (badEndings.length) return Math.max(...badEndings.map((turn) => weight(turn.emotion)));
  return Math.min(weight("neutral"), ...speakers.map((speaker) => weight(speaker.closing)));
}

const conversations = data.conversations.map((conversation) => {
  const turnsOf = (speaker) => speaker.turning_points.map((turn) => ({ ...turn, name: speaker.name }));
  const unhappy = conversation.speakers.filter((speaker) => speaker.ended_badly);
  const badEndings = unhappy.map((speaker) => turnsOf(speaker).at(-1));
  return {
    ...conversation,
    turns: conversation.speakers.flatMap(turnsOf).sort((a, b) => a.line - b.line),
    badEndings,
    ending: endingOf(conversation.speakers, badEndings),
  };
});
let matching = conversations;

const compareText = new Intl.Collator(undefined, { numeric: true }).compare;
const orders = {
  title: (a, b) => compareText(a.title, b.title),
  topics: (a, b) => compareText(a.topics[0] ?? "", b.topics[0] ?? ""),
  speakers: (a, b) => b.speakers.length - a.speakers.length,
  closing: (a, b) => b.ending - a.ending,
  turns: (a, b) => b.turns.length - a.turns.length,
};

function textOf(conversation) {
  const { title, topics, speakers, turns } = conversation;
  const parts = [title, ...topics, ...speakers.map((speaker) => speaker.name)];
  return (conversation.text ??= searchable([...parts, ...turns.flatMap((turn) => [turn.emotion, turn.quote])].join("\n")));
}

const link = (className, href, ...children) => Object.assign(make("a", className, ...children), { href });

function cell(items, most) {
  if (items.length <= most + 1) return make("td", "", ...items);
  const rest = make("details", "", make("summary", "", `${items.length - most} more`), ...items.slice(most));
  return make("td", "", ...items.slice(0, most), rest);
}

function courseElement({ name, opening, closing }) {
  const moods = opening ? [moodLabel(opening), "→", moodLabel(closing)] : [];
  return make("div", "course", make("bdi", "", name), ...moods);
}

function turnElement(turn, page) {
  const topic = make("bdi", "facts", turn.topic ? ` · ${turn.topic}` : "");
  const parts = [make("bdi", "", turn.name), " ", moodLabel(turn.emotion), topic, make("q", "", turn.quote)];
  return link("turn", `${page}#line-${turn.line}`, ...parts);
}

function rowElement(conversation) {
  const { title, lines, topics, speakers, link: page } = conversation;
  const unhappyFirst = speakers.toSorted((a, b) => b.ended_badly - a.ended_badly);
  const turns = view.badly ? conversation.badEndings : conversation.turns;
  const row = make(
    "tr",
    "",
    make("td", "", link("", page, title), make("span", "facts", counted(lines, "line"))),
    cell(topics.map((topic) => make("div", "", topic)), 4),
    cell((speakers.length > 5 ? unhappyFirst : speakers).map(courseElement), 4),
  );
  if (badlyButton) row.append(cell(turns.map((turn) => turnElement(turn, page)), 2));
  return row;
}

function drawMore() {
  const drawn = $("tbody").children.length;
  $("tbody").append(...matching.slice(drawn, drawn + PAGE).map(rowElement));
  $("#more").hidden = drawn + PAGE >= matching.length;
}

/** The topics in which conversations most often ended badly. */
function drawCauses(candidates) {
  const counts = new Map();
  for (const { badEndings } of view.badly ? candidates : []) {
    for (const topic of new Set(badEndings.map((turn) => turn.topic))) {
      if (topic && !/^Topic \d+$/.test(topic)) counts.set(topic, (counts.get(topic) ?? 0) + 1);
    }
  }
  const commonest = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]).slice(0, MOST_CAUSES);
  const list = commonest.map(([topic, count]) => `${topic} (${count.toLocaleString("en")})`);
  $("#causes").textContent = `Most often in: ${list.join(" · ")}`;
  $("#causes").hidden = !list.length;
}

function update() {
  const terms = searchable($("#search").value).split(/\s+/).filter(Boolean);
  matching = conversations.filter(
    (row) => (!view.badly || row.badEndings.length) && terms.every((term) => textOf(row).includes(term)),
  );
  const order = orders[view.sort ?? (view.badly ? "closing" : null)];
  if (order) matching.sort((a, b) => order(a, b) * view.direction);
  const all = counted(conversations.length, "conversation");
  $("#matches").textContent = matching.length < conversations.length ? `${matching.length.toLocaleString("en")} of ${all}` : "";
  drawCauses(matching);
  $("tbody").replaceChildren();
  drawMore();
}

for (const heading of $$("th")) {
  heading.addEventListener("click", () => {
    view.direction = view.sort === heading.dataset.sort ? -view.direction : 1;
    view.sort = heading.dataset.sort;
    $("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    update();
  });
}

badlyButton?.addEventListener("click", () => {
  view.badly = !view.badly;
  badlyButton.setAttribute("aria-pressed", view.badly);
  update();
});
$("#search").addEventListener("input", update);
$("#more").addEventListener("click", drawMore);
update();
