const PAGE = 20;

// The records of compressed JSON Lines, read piece by piece, as all of them may not fit in one string.
async function unpack(id) {
  const text = atob($(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  const records = [];
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    for (const line of lines) records.push(JSON.parse(line));
  }
  return records;
}

// Searching

const PLAIN = { _: " ", ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'", "–": "-" };
const SPECIAL = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

// Without case, accents and underscores.
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replace(SPECIAL, (letter) => PLAIN[letter]);
}

// What matches a phrase in folded text, from the start of a word. Some scripts do not show where that is.
function patternOf(phrase) {
  const plain = fold(phrase).trim();
  if (!plain) return null;
  const start = /^[\p{L}\p{N}]/u.test(plain) && !UNSPACED.test(plain) ? "(?<![\\p{L}\\p{N}\\p{M}])" : "";
  return new RegExp(start + plain.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, " +"), "gu");
}

// Wrap each hit in <mark>. One hit may run through several text nodes.
function markHits(parent, pattern) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  const sources = []; // for each place in `folded`, the character that it came from
  let folded = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: character, index } of node.data.matchAll(/.[\u0300-\u036f]*/gsu)) {
      folded += fold(character);
      while (sources.length < folded.length) sources.push({ node, start: index, end: index + character.length });
    }
  }
  const ranges = []; // these follow their text as earlier ones are wrapped
  for (const { 0: hit, index } of folded.matchAll(pattern)) {
    let range = null;
    for (const { node, start, end } of sources.slice(index, index + hit.length)) {
      if (range?.startContainer !== node) {
        range = new Range();
        range.setStart(node, start);
        ranges.push(range);
      }
      range.setEnd(node, end);
    }
  }
  for (const range of ranges.reverse()) range.surroundContents(element("mark", ""));
}

function markCard(card, pattern) {
  for (const text of card.querySelectorAll(":is(.output, .reference, details, figcaption) p")) markHits(text, pattern);
  for (const label of card.querySelectorAll("svg .node > text, svg .role")) {
    if (fold(label.dataset.label ?? label.textContent).search(pattern) >= 0) label.classList.add("hit");
  }
  const others = card.querySelector("details");
  if (others && !card.querySelector(".systems mark, .hit")) others.open = true;
}

// The examples, and the ways to choose among them

const [{ letters, groups }] = await unpack("packed-setup");
const examples = await unpack("packed-examples");
examples.forEach((example, i) => {
  const outputs = example.systems.map((system) => system.output.map(([, text]) => text).join(""));
  example.number = i + 1;
  example.differs = new Set(outputs).size > 1;
  example.text = fold([...example.labels, ...outputs, ...example.references].join("\n"));
  for (const system of example.systems) {
    system.faults = Object.keys(FAULTS).reduce((sum, kind) => sum + faultsOf(system.check, kind).length, 0);
  }
});

const compared = letters.length > 1;
const scored = "score" in examples[0].systems[0];
const drawn = examples.some((example) => example.svg);
const hasFacts = examples.some((example) => example.systems[0].check.facts?.length);
const hasFindings = examples.some((example) => example.systems[0].check.faithfulness);

// How far system `i` is above the highest of the others, and below the lowest.
const others = (example, i, key) => example.systems.filter((_, j) => j !== i).map((system) => system[key]);
const above = (example, i, key) => example.systems[i][key] - Math.max(...others(example, i, key));
const below = (example, i, key) => Math.min(...others(example, i, key)) - example.systems[i][key];

const choice = (value, label, rule) => ({ value, label, rule });

function sortChoices() {
  const choices = [choice("", "In the file’s order", (example) => example.number)];
  if (scored) {
    const whose = compared ? " of A" : "";
    choices.push(
      choice("lowest", `Lowest chrF++${whose} first`, (example) => example.systems[0].score),
      choice("highest", `Highest chrF++${whose} first`, (example) => -example.systems[0].score),
    );
  }
  if (scored && compared) {
    for (const [i, letter] of letters.entries()) {
      choices.push(choice(`ahead-${letter}`, `${letter} furthest ahead first`, (example) => -above(example, i, "score")));
    }
  }
  if (drawn) {
    choices.push(
      choice("faults", "Most faults first", (example) => example.systems.reduce((sum, system) => sum - system.faults, 0)),
      choice("largest", "Largest graph first", (example) => -(example.nodes ?? 0)),
      choice("smallest", "Smallest graph first", (example) => example.nodes ?? 0),
      choice("deepest", "Deepest graph first", (example) => -(example.depth ?? 0)),
      choice("reentrancies", "Most re-entrancies first", (example) => -(example.reentrancies ?? 0)),
    );
  }
  return choices;
}

// Each rule here takes one system's entry.
function faultChoices() {
  if (!drawn) return [];
  const has = (kind) => (system) => faultsOf(system.check, kind).length;
  const choices = [choice("faults", "any fault", (system) => system.faults)];
  const labels = {
    ...(hasFacts && { contradicted: "contradicted facts", unstated: "omitted facts", added: "additions" }),
    ...(hasFindings && { missing: "missing content", repeated: "repeated content", invented: "invented content" }),
  };
  for (const [kind, label] of Object.entries(labels)) choices.push(choice(kind, label, has(kind)));
  return choices;
}

function filterChoices() {
  const choices = [choice("", "All examples", () => true)];
  if (compared) choices.push(choice("differ", "Where the outputs differ", (example) => example.differs));
  for (const { value, label, rule } of faultChoices()) {
    choices.push(choice(value, `With ${label}`, (example) => example.systems.some(rule)));
  }
  if (!compared) return choices;
  const [lowest, most] = letters.length > 2 ? ["lowest", "most"] : ["lower", "more"];
  for (const [i, letter] of letters.entries()) {
    const own = faultChoices().map(({ value, label, rule }) =>
      choice(`${value}-${letter}`, `${letter} has ${label}`, (example) => rule(example.systems[i])),
    );
    if (scored) own.push(choice(`worse-${letter}`, `${letter} is worse: ${lowest} chrF++`, (example) => below(example, i, "score") > 0));
    if (drawn) own.push(choice(`faultier-${letter}`, `${letter} is worse: ${most} faults`, (example) => above(example, i, "faults") > 0));
    choices.push(...own);
  }
  return choices;
}

function fillMenu(id, choices) {
  $(id).append(...choices.map(({ value, label }) => new Option(label, value)));
  $(id).hidden = choices.length < 2;
  return choices.map(({ rule }) => rule);
}

const sorts = fillMenu("sort", sortChoices());
const filters = fillMenu("show", filterChoices());

// Showing them

function sentence(label, stretches, tag) {
  const parts = stretches.map(([kind, text]) => (kind ? element(kind === "other" ? tag : "span", kind, text) : text));
  return row(label, label, ...parts);
}

function column(system, i) {
  const head = element("div", "head");
  const made = element("div", "system", head, sentence("output", system.output, "ins"));
  if (compared) head.append(element("span", `badge ${letters[i]}`, letters[i]));
  if (scored) {
    head.append("chrF++ ", element("b", "", system.score.toFixed(1)));
    made.append(sentence("reference", system.reference, "del"));
  }
  made.append(...faultRows(system.check));
  return made;
}

function card(example) {
  const link = Object.assign(element("a", "", `${example.number}`), { href: `#item=${example.number}` });
  const heading = element("h3", "", link, example.id);
  const made = element("article", "card", heading, element("div", "systems", ...example.systems.map(column)));
  if (example.references.length > 1) {
    const summary = element("summary", "", `The closest of ${example.references.length} references is shown`);
    made.append(element("details", "", summary, ...example.references.map((text) => paragraph(text))));
  }
  if (example.svg) {
    heading.append(element("small", "", `nodes ${example.nodes} · depth ${example.depth} · re-entrancies ${example.reentrancies}`));
    made.append(figure(example.svg));
  }
  return made;
}

// The address holds the whole view: search, show, sort, metric, field and value, item, and page.
let view = {};
let page = 1;

// The examples that a bar or a link has narrowed the view to, and their name.
function scope() {
  const { field, value } = view;
  const example = examples[Number(view.item) - 1];
  if (example) return { name: `item ${example.number}`, members: [example] };
  if (Object.hasOwn(groups, field) && Object.hasOwn(groups[field], value)) {
    return { name: `${field}: ${value}`, members: groups[field][value].map((i) => examples[i]) };
  }
  return { name: "", members: examples };
}

function draw() {
  if ($("search").value !== (view.search ?? "")) $("search").value = view.search ?? "";
  for (const menu of document.querySelectorAll("select")) {
    menu.value = view[menu.id];
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
  }
  for (const charts of document.querySelectorAll(".charts")) charts.hidden = charts.dataset.metric !== $("metric").value;

  const { name, members } = scope();
  const phrase = $("search").value.trim();
  const pattern = patternOf(phrase);
  const key = sorts[$("sort").selectedIndex];
  const chosen = members
    .filter(filters[$("show").selectedIndex])
    .filter((example) => !pattern || example.id === phrase || example.text.search(pattern) >= 0)
    .sort((a, b) => key(a) - key(b));
  const pages = Math.ceil(chosen.length / PAGE);
  page = Math.max(1, Math.min(parseInt(view.page) || 1, pages));
  const start = (page - 1) * PAGE;
  const cards = chosen.slice(start, start + PAGE).map(card);
  if (pattern) for (const made of cards) markCard(made, pattern);

  $("examples").replaceChildren(...cards);
  $("group").hidden = !name;
  $("group").textContent = `${name} ×`;
  const total = chosen.length.toLocaleString("en");
  $("status").textContent = cards.length ? `${start + 1}–${start + cards.length} of ${total}` : "No example matches";
  $("previous").disabled = page <= 1;
  $("next").disabled = page >= pages;
}

// Typing replaces the last entry of the browser's history, so that Back does not undo it letter by letter.
function change(changes, isTyping = false) {
  view = Object.fromEntries(Object.entries({ ...view, ...changes }).filter(([, value]) => value));
  draw();
  if ($("browser").getBoundingClientRect().top < 0 && !("metric" in changes)) $("browser").scrollIntoView();
  history[isTyping ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(view)}`);
}

function jumpToExamples() {
  $("heading").focus({ preventScroll: true });
  $("browser").scrollIntoView();
}

function narrowTo(field, value) {
  change({ field, value, item: "", page: "" });
  jumpToExamples();
}

function turn(button, by) {
  change({ page: page + by });
  if (button.disabled) $(by > 0 ? "previous" : "next").focus();
}

function followAddress() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  draw();
  if (Object.keys(view).some((key) => key !== "metric")) jumpToExamples();
}

$("search").addEventListener("input", () => change({ search: $("search").value, page: "" }, "search" in view));
for (const id of ["show", "sort"]) $(id).addEventListener("input", () => change({ [id]: $(id).value, page: "" }));
$("metric")?.addEventListener("input", () => change({ metric: $("metric").value }));
for (const bar of document.querySelectorAll(".chart button")) {
  bar.addEventListener("click", () => narrowTo(bar.dataset.field, bar.dataset.value));
}
$("group").addEventListener("click", () => narrowTo("", ""));
$("previous").addEventListener("click", () => turn($("previous"), -1));
$("next").addEventListener("click", () => turn($("next"), 1));
addEventListener("hashchange", followAddress);
followAddress();
