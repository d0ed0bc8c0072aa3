// Users' text reaches the page as text nodes only. The drawings were escaped when they were made.
const PAGE = 20;
const $ = (id) => document.getElementById(id);

const packed = Uint8Array.from(atob($("data").textContent), (character) => character.charCodeAt(0));
const { names, groups, examples } = await new Response(
  new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")),
).json();

const textOf = (stretches) => stretches.map(([, text]) => text).join("");
examples.forEach((example, i) => {
  const outputs = example.systems.map((system) => textOf(system.output));
  example.index = i;
  example.differs = outputs[0] !== outputs.at(-1);
  example.text = [example.id, example.labels, ...outputs, ...example.references].join("\n").toLowerCase();
});

const paired = names.length > 1;
const scored = "score" in examples[0].systems[0];
const drawn = examples.some((example) => example.svg);
const score = (example) => example.systems[0].score;
const lead = (example) => score(example) - example.systems[1].score;
const faults = (example) => example.systems.flatMap((system) => system.faults);
const has = (kind) => (example) => faults(example).some(([fault]) => fault === kind);

// Each choice is [whether it applies, its name, its function].
const sorts = menu("sort", [
  [true, "In the file’s order", (example) => example.index],
  [scored, "Lowest chrF++ first", score],
  [scored, "Highest chrF++ first", (example) => -score(example)],
  [scored && paired, "A furthest ahead first", (example) => -lead(example)],
  [scored && paired, "B furthest ahead first", lead],
  [drawn, "Most faults first", (example) => -faults(example).length],
  [drawn, "Largest graph first", (example) => -(example.nodes ?? 0)],
  [drawn, "Smallest graph first", (example) => example.nodes ?? 0],
  [drawn, "Deepest graph first", (example) => -(example.depth ?? 0)],
  [drawn, "Most re-entrancies first", (example) => -(example.reentrancies ?? 0)],
]);
const filters = menu("show", [
  [true, "All examples", () => true],
  [paired, "Where A and B differ", (example) => example.differs],
  [drawn, "With missing content", has("missing")],
  [drawn, "With repeated content", has("repeated")],
  [drawn, "With invented content", has("invented")],
]);

let group = null, chosen = [], start = 0;

function menu(id, choices) {
  const offered = choices.filter(([applies]) => applies);
  $(id).append(...offered.map(([, name]) => new Option(name)));
  $(id).hidden = offered.length < 2;
  return offered.map(([, , rule]) => rule);
}

function element(name, kind, ...children) {
  const made = document.createElement(name);
  made.className = kind;
  made.append(...children);
  return made;
}

function sentence(label, stretches, name) {
  const parts = stretches.map(([kind, text]) => (kind ? element(kind === "other" ? name : "span", kind, text) : text));
  const text = element("p", "", ...parts);
  text.dir = "auto";
  return element("div", `sentence ${label}`, element("small", "", label), text);
}

function column(system, i) {
  const letter = "AB"[i];
  const head = [
    ...(paired ? [element("span", `badge ${letter}`, letter)] : []),
    ...(scored ? ["chrF++ ", element("b", "", system.score.toFixed(1))] : []),
  ];
  const texts = [sentence("output", system.output, "ins")];
  if (scored) texts.push(sentence("reference", system.reference, "del"));
  for (const kind of ["missing", "repeated", "invented"]) {
    const found = system.faults.filter(([fault]) => fault === kind).map(([, label]) => ["fault", label]);
    if (found.length) texts.push(sentence(kind, found));
  }
  return element("div", "system", element("div", "head", ...head), ...texts);
}

function card(example) {
  const made = element("article", "card", element("h3", "", element("b", "", `${example.index + 1}`), example.id));
  made.append(element("div", "systems", ...example.systems.map(column)));
  if (example.references.length > 1) {
    const summary = element("summary", "", `The closest of ${example.references.length} references is shown`);
    made.append(element("details", "", summary, ...example.references.map((text) => element("p", "", text))));
  }
  if (example.svg) {
    const figure = element("figure", "");
    figure.innerHTML = example.svg;
    figure.firstChild.style.minWidth = `${0.75 * figure.firstChild.getAttribute("width")}px`;
    const shape = `nodes ${example.nodes} · depth ${example.depth} · re-entrancies ${example.reentrancies}`;
    made.firstChild.append(element("small", "", shape));
    made.append(figure);
  }
  return made;
}

function choose() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  const key = sorts[$("sort").selectedIndex];
  chosen = (group ? groups[group.field][group.value].map((i) => examples[i]) : examples)
    .filter(filters[$("show").selectedIndex])
    .filter((example) => words.every((word) => example.text.includes(word)))
    .sort((a, b) => key(a) - key(b));
  $("group").hidden = !group;
  $("group").textContent = group ? `${group.field}: ${group.value} ×` : "";
  turnTo(0);
}

function turnTo(first) {
  const shown = chosen.slice((start = first), first + PAGE);
  const total = chosen.length.toLocaleString("en");
  $("examples").replaceChildren(...shown.map(card));
  $("status").textContent = shown.length ? `${start + 1}–${start + shown.length} of ${total}` : "No example matches";
  $("previous").disabled = start === 0;
  $("next").disabled = start + PAGE >= chosen.length;
  if ($("browser").getBoundingClientRect().top < 0) $("browser").scrollIntoView();
}

function chooseGroup(bar) {
  group = bar?.dataset;
  choose();
  $("browser").scrollIntoView();
}

function showCharts() {
  for (const charts of document.querySelectorAll(".charts")) charts.hidden = charts.dataset.metric !== $("metric").value;
}

for (const id of ["search", "show", "sort"]) $(id).addEventListener("input", choose);
for (const bar of document.querySelectorAll(".chart button")) bar.addEventListener("click", () => chooseGroup(bar));
$("group").addEventListener("click", () => chooseGroup(null));
$("previous").addEventListener("click", () => turnTo(start - PAGE));
$("next").addEventListener("click", () => turnTo(start + PAGE));
$("metric")?.addEventListener("input", showCharts);
showCharts();
choose();
