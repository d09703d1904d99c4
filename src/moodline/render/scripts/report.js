// The report as saved, its lines as corrected so far, and the elements that show each line.
const saved = data.report;
const lines = saved.utterances.map((line) => ({ ...line }));
const lineOf = (element) => Number(element.closest("[data-line]").dataset.line);
const rows = $$(".line");
const bars = [];
for (const bar of $$(".track rect")) bars[lineOf(bar)] = bar;

// In a notebook's frame, following a link would load the notebook.
for (const link of $$("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = $(link.getAttribute("href"));
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
}

addEventListener("beforeprint", () => $$("details").forEach((folded) => (folded.open = true)));
