// A view is one array of weights (layers, heads, rows, nodes). Its rows are nodes, or the decoder's steps.
const data = JSON.parse($("data").textContent);
const boxes = [...$("graph").querySelectorAll(".node")];
const MEAN = -1; // as a layer or a head
const chosen = { node: 0, step: 0 };

for (const view of data.views) {
  const bytes = Uint8Array.from(atob(view.weights), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  view.weights = new Uint16Array(await new Response(unpacked).arrayBuffer());
}

const range = (count) => [...Array(count).keys()];
const percent = (weight) => `${Math.round(100 * weight)}%`;
const currentView = () => data.views[$("view").value];

function weightsOf(view, layer, head, row) {
  const [layers, heads, rows, nodes] = view.shape;
  const some = [layer === MEAN ? range(layers) : [layer], head === MEAN ? range(heads) : [head]];
  const means = new Float32Array(nodes);
  for (const l of some[0]) {
    for (const h of some[1]) {
      const start = ((l * heads + h) * rows + row) * nodes;
      for (let j = 0; j < nodes; j++) means[j] += view.weights[start + j] / 10000 / some[0].length / some[1].length;
    }
  }
  return means;
}

// The mean comes first. A choice is kept if the new view has it too.
function offer(select, count) {
  const before = select.value === "" ? MEAN : Number(select.value);
  select.replaceChildren(new Option("mean", MEAN), ...range(count).map((i) => new Option(i + 1, i)));
  select.value = before < count ? before : MEAN;
  select.parentElement.hidden = currentView().part === "pointer";
}

function button(kind, onClick, ...children) {
  const made = Object.assign(element("button", kind, ...children), { type: "button" });
  made.addEventListener("click", onClick);
  return made;
}

function heatMap(view, layer, head) {
  const [, , rows, nodes] = view.shape;
  const canvas = Object.assign(element("canvas", ""), { width: nodes, height: rows });
  const image = new ImageData(nodes, rows);
  for (const row of range(rows)) {
    weightsOf(view, layer, head, row).forEach((weight, j) => image.data.set([23, 73, 143, 255 * Math.sqrt(weight)], 4 * (row * nodes + j)));
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  const made = button("", () => { [$("layer").value, $("head").value] = [layer, head]; show(); }, canvas);
  made.dataset.place = `${layer} ${head}`;
  made.title = `layer ${layer + 1}, head ${head + 1}`;
  return made;
}

function changeView() {
  const view = currentView();
  const [layers, heads] = view.shape;
  offer($("layer"), layers);
  offer($("head"), heads);
  $("maps").parentElement.hidden = view.part === "pointer";
  $("axes").textContent = `A row for each ${view.part === "encoder" ? "node" : "piece written"}, and a column for each node.`;
  $("maps").style.gridTemplateColumns = `auto repeat(${heads}, minmax(56px, 130px))`;
  $("maps").replaceChildren(
    element("small", ""),
    ...range(heads).map((head) => element("small", "", `head ${head + 1}`)),
    ...range(layers).flatMap((layer) => [element("small", "", `layer ${layer + 1}`), ...range(heads).map((head) => heatMap(view, layer, head))]),
  );
  show();
}

function show() {
  const view = currentView();
  const [layer, head] = [Number($("layer").value), Number($("head").value)];
  const ofNode = view.part === "encoder";
  const weights = weightsOf(view, layer, head, ofNode ? chosen.node : chosen.step);
  const most = Math.max(...weights);
  const marked = ofNode ? chosen.node : data.picked?.[chosen.step];
  boxes.forEach((box, j) => {
    box.style.setProperty("--weight", (0.9 * weights[j]) / most);
    box.classList.toggle("heavy", weights[j] / most > 0.6);
    box.classList.toggle("chosen", j === marked);
    box.querySelector(".share").textContent = weights[j] >= 0.015 ? percent(weights[j]) : "";
  });
  steps.forEach((step, i) => step.setAttribute("aria-pressed", !ofNode && i === chosen.step));
  for (const map of $("maps").querySelectorAll("button")) map.setAttribute("aria-pressed", map.dataset.place === `${layer} ${head}`);
  const heaviest = range(weights.length).filter((j) => weights[j] >= 0.005).sort((a, b) => weights[b] - weights[a]).slice(0, 5);
  const listed = heaviest.map((j) => `${data.nodes[j]} ${percent(weights[j])}`).join(", ") || "all nodes alike";
  const subject = {
    encoder: `In the subgraph ${view.name}, “${data.nodes[chosen.node]}” attends to`,
    decoder: `To write “${data.steps[chosen.step]}”, the decoder attends to`,
    pointer: `Step ${chosen.step + 1} picks “${data.steps[chosen.step]}”. The pointer gave`,
  }[view.part];
  $("status").textContent = `${subject} ${listed}. Choose a ${data.picked ? "step" : "piece"} above, or a node below.`;
}

// The first view is the decoder's or the pointer's, and the others are the encoder's.
function choose(what, index) {
  chosen[what] = index;
  const wanted = what === "step" ? 0 : Math.min(Number($("view").value) || 1, data.views.length - 1);
  if (wanted === Number($("view").value)) return show();
  $("view").value = wanted;
  changeView();
}

const steps = data.steps.map((label, i) => button("button", () => choose("step", i), label));
steps.forEach((step, i) => {
  if (!data.families) return $("steps").append(step);
  const head = data.families[i];
  if (head !== data.families[i - 1]) $("steps").append(element("span", "family", element("small", "", data.nodes[head] ?? "roots")));
  $("steps").lastChild.append(step);
});

boxes.forEach((box, i) => {
  const { x, y, width } = box.querySelector("rect");
  const share = document.createElementNS(box.namespaceURI, "text");
  share.setAttribute("class", "share");
  share.setAttribute("x", x.baseVal.value + width.baseVal.value);
  share.setAttribute("y", y.baseVal.value + 1);
  box.append(share);
  box.setAttribute("tabindex", 0);
  box.setAttribute("role", "button");
  box.addEventListener("click", () => choose("node", i));
  box.addEventListener("keydown", (event) => event.key === "Enter" && choose("node", i));
});

const titleOf = (view) => (view.part === "encoder" ? `the encoder: ${view.name}` : `the ${view.part}`);
$("view").append(...data.views.map((view, i) => new Option(titleOf(view), i)));
$("view").addEventListener("change", changeView);
$("layer").addEventListener("change", show);
$("head").addEventListener("change", show);
changeView();
