// What the report and the server's page share.
// Users' text reaches a page as text nodes only. The drawings were escaped when they were made.
const $ = (id) => document.getElementById(id);
const FAULTS = { contradicted: "contradicted", unstated: "omitted", added: "added", missing: "missing", repeated: "repeated", invented: "invented" };
const LEGIBLE = 0.8; // a drawing that must shrink further than this can be enlarged

function element(name, kind, ...children) {
  const made = document.createElement(name);
  made.className = kind;
  made.append(...children);
  return made;
}

function paragraph(...children) {
  return Object.assign(element("p", "", ...children), { dir: "auto" });
}

function row(kind, label, ...children) {
  return element("div", `row ${kind}`, element("small", "", label), paragraph(...children));
}

const tripleText = (fact) => fact.triple.join(" · ");

// The labels of one kind of fault, in a record of `check --json` or `decode --json`.
function faultsOf(check, kind) {
  const withStatus = (status) => (check.facts ?? []).filter((fact) => fact.status === status).map(tripleText);
  if (kind === "unstated") return withStatus("omitted");
  if (kind === "contradicted") return withStatus("contradicted");
  if (kind === "added") return check.added ?? [];
  return (check.faithfulness?.[kind] ?? []).map((finding) => finding.label);
}

function faultRows(check, kinds = Object.keys(FAULTS)) {
  return kinds
    .filter((kind) => faultsOf(check, kind).length)
    .map((kind) => row(kind, FAULTS[kind], ...faultsOf(check, kind).map((label) => element("span", "fault", label))));
}

// The whole drawing fits the page's width, so that no mark is out of sight. Its cut labels follow it in full.
function figure(svg) {
  const picture = element("div", "picture");
  picture.innerHTML = svg;
  const drawing = picture.firstChild;
  const button = Object.assign(element("button", "button", "Enlarge"), { type: "button", hidden: true });
  button.addEventListener("click", () => {
    const enlarged = picture.classList.toggle("enlarged");
    button.textContent = enlarged ? "Fit to the page" : "Enlarge";
    picture.tabIndex = enlarged ? 0 : -1; // so that the arrow keys can scroll it
    drawing.querySelector(".unstated, .missing, .repeated")?.scrollIntoView({ block: "nearest", inline: "center" });
  });
  const observer = new ResizeObserver(() => {
    if (!picture.isConnected) observer.disconnect();
    const isLegible = picture.clientWidth >= LEGIBLE * drawing.getAttribute("width");
    button.hidden = isLegible && !picture.classList.contains("enlarged");
  });
  observer.observe(picture);
  const cut = new Set([...drawing.querySelectorAll("[data-label]")].map((text) => text.dataset.label));
  const caption = element("figcaption", "", ...[...cut].map((label) => row("", "in full", label)));
  return element("figure", "", picture, button, caption);
}

