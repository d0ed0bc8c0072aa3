const EXAMPLES = JSON.parse($("examples").textContent);
const ALTERNATIVES = 4;

let models = [];
let shown = null; // the model and the graph that the output belongs to
let pending = new AbortController();

const chosenModel = () => models[$("model").selectedIndex];

// A new request ends the one before it, so the server drops that work and no late answer is shown.
async function ask(path, body) {
  pending.abort();
  pending = new AbortController();
  const headers = { "Content-Type": "application/json" };
  if ($("token").value) headers.Authorization = `Bearer ${$("token").value.trim()}`;
  const method = body ? "POST" : "GET";
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: pending.signal });
  $("login").hidden = response.status !== 401;
  if (response.status === 401) {
    $("token").focus();
    throw new Error($("token").value ? "That is not this server’s token." : "");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function askForOne(path, body) {
  const [result] = (await ask(path, { ...body, draw: true })).results;
  if (result.error) throw new Error(result.error.replace(/^graphs\[0\]:(\d+):/, "Line $1:").replace(/^graphs\[0\]: /, ""));
  return result;
}

// Say what is going on while `work` runs, and show any error.
async function attempt(status, work) {
  $("status").textContent = status;
  $("error").textContent = "";
  $("output").ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    $("error").textContent = error instanceof TypeError ? "The server does not answer." : error.message;
  }
  $("status").textContent = "";
  $("output").ariaBusy = "false";
}

function factItem(fact) {
  const verdict = element("b", "", fact.stated ? "✓ stated" : "✗ not stated");
  const probability = element("small", "", `${Math.round(100 * fact.probability)}%`);
  probability.title = "The probability that the text states this";
  return element("li", fact.stated ? "stated" : "unstated", verdict, paragraph(tripleText(fact)), probability);
}

function showCheck(check) {
  const facts = check.facts ?? [];
  const faults = faultRows(check, facts.length ? ["added"] : ["missing", "repeated", "invented"]);
  const stated = facts.filter((fact) => fact.stated).length;
  let verdict = faults.length ? "the spelling check finds faults" : "the spelling check finds no fault";
  if (facts.length) verdict = `states ${stated} of ${facts.length} facts${faults.length ? ", and adds to them" : ""}`;
  $("verdict").textContent = check.truncated ? `${verdict}; it stops at the length limit` : verdict;
  $("verdict").className = stated === facts.length && !faults.length ? "faithful" : "unfaithful";
  $("facts").replaceChildren(...facts.map(factItem));
  $("faults").replaceChildren(...faults);
  $("drawing").replaceChildren(figure(check.svg));
}

function markChosenAlternative() {
  for (const button of $("alternatives").querySelectorAll("button")) {
    button.ariaPressed = `${button.textContent === $("text").value}`;
  }
}

// The last verdict goes first, as it is not this text's.
async function checkText() {
  for (const id of ["verdict", "facts", "faults"]) $(id).replaceChildren();
  markChosenAlternative();
  showCheck(await askForOne("check", { task: shown.model.task, graphs: [shown.graph], texts: [$("text").value] }));
}

function alternative(text) {
  const button = Object.assign(element("button", "button", text), { dir: "auto" });
  button.addEventListener("click", () => {
    $("text").value = text;
    attempt("Checking…", checkText);
  });
  return element("li", "", button);
}

async function generate() {
  const [model, graph] = [chosenModel(), $("graph").value];
  const options = model.gives_n_best ? { n_best: ALTERNATIVES } : {};
  const result = await askForOne("generate", { model: model.name, graphs: [graph], ...options });
  const texts = new Set([result.text, ...(result.n_best ?? []).map((other) => other.text)]);
  shown = { model, graph };
  $("text").value = result.text;
  $("alternatives").replaceChildren(...[...texts].map(alternative));
  $("others").hidden = texts.size < 2;
  $("output").hidden = $("drawing").hidden = false;
  markChosenAlternative();
  showCheck(result);
  $("heading").focus();
  if (model.checks_facts && !result.facts) await checkText();
}

function fillInExample() {
  $("graph").value = EXAMPLES[chosenModel().task][$("example").value];
}

// A graph that the user wrote stays when the model changes.
function offerExamples() {
  const known = Object.values(EXAMPLES).flatMap(Object.values);
  $("example").replaceChildren(...Object.keys(EXAMPLES[chosenModel().task]).map((title) => new Option(title)));
  if (!$("graph").value || known.includes($("graph").value)) fillInExample();
  else $("example").selectedIndex = -1;
}

async function connect() {
  models = (await ask("models")).models;
  $("model").replaceChildren(...models.map((model) => new Option(model.name)));
  offerExamples();
  if ($("token").value) $("graph").focus();
}

function onSubmit(form, status, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(status, models.length ? work : connect);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

onSubmit($("login"), "Connecting…", connect);
onSubmit($("input"), "Writing…", generate);
onSubmit($("checking"), "Checking…", checkText);
$("model").addEventListener("change", offerExamples);
$("example").addEventListener("change", fillInExample);
$("graph").addEventListener("input", () => ($("example").selectedIndex = -1));
attempt("Connecting…", connect);
