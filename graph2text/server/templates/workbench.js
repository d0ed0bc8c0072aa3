// What the page's controls do. No answer of the server moves the focus.
let limits = { file_bytes: Infinity };

function forgetVerdict() {
  cancel("check");
  $("verdict").hidden = true;
  $("verdict").replaceChildren();
  $("check-status").textContent = "";
}

function forgetAnswers() {
  forgetDescription();
  forgetVerdict();
  showError("");
}

async function check() {
  await triedChanges();
  forgetVerdict();
  $("check-status").textContent = "Checking…";
  const [about, text] = [aboutInput(), $("text").value];
  if (!text.trim()) throw new Error("Write or paste the text to check.");
  if (!$("item").validity.valid) throw new Error(`“${LABELS.item}” must be a whole number from 1.`);
  const answer = await ask("check", "file/check", { ...about, texts: [text], item: Number($("item").value) || null, draw: true });
  const [result] = answer.results;
  if (result.error) throw new Error(result.error);
  const against = answer.item ? `number ${answer.item} of ${answer.items.toLocaleString("en")}` : "all the triples together";
  $("verdict").replaceChildren(verdictOf(text, result));
  $("verdict").hidden = false;
  if (document.activeElement === $("check")) $("verdict").querySelector(".summary").scrollIntoView({ block: "nearest" });
  return `Checked${answer.items > 1 ? ` against ${against}` : ""}: ${summaryOf(result).words}`;
}

const checkNow = () => attempt($("check-status"), "Checking…", check);

function noteTextToCheck() {
  forgetVerdict();
  update({ checked: { text: $("text").value, item: $("item").value } });
}

function editAndCheck(text, number) {
  [$("text").value, $("item").value] = [text, number];
  showTab("check");
  noteTextToCheck();
  $("text").focus();
}

function showTab(name) {
  for (const tab of $("tabs").children) {
    const isChosen = tab.id === `${name}-tab`;
    Object.assign(tab, { ariaSelected: `${isChosen}`, tabIndex: isChosen ? 0 : -1 });
    $(tab.getAttribute("aria-controls")).hidden = !isChosen;
  }
}

function chooseTab(name) {
  showTab(name);
  store();
  $(`${name}-tab`).focus();
  if (!description && $("describing").ariaBusy !== "true") describeIfShown();
}

function describeIfShown() {
  if (!$("describing").hidden && !isEmpty()) describeNow();
}

function choose(one) {
  input = one;
  forgetAnswers();
  showInput();
  store();
  describeIfShown();
}

// A table and its templates may come together.
async function openFiles(files) {
  const [table] = files.filter((file) => !/\.toml$/i.test(file.name));
  const [templates] = files.filter((file) => /\.toml$/i.test(file.name));
  try {
    if (table) choose(await inputOfFile(table));
    if (templates) await useTemplates(await templates.text());
  } catch (error) {
    showError(error.message);
  }
}

async function useTemplates(templates) {
  showTab("describe");
  for (const field of $("wording").querySelectorAll("input, select, textarea")) forgetChange(field);
  await describeNow(templates);
}

function readAgain({ target }) {
  update({ reading: withKeys(input.reading, { [target.name]: target.value.trim() ? target.value : undefined }) });
  forgetAnswers();
  describeIfShown();
}

async function connect() {
  const served = await ask("connect", "models");
  const models = readingFields.find((field) => field.name === "model");
  models.replaceChildren(new Option("automatic", ""), ...served.models.map((model) => new Option(model.name)));
  limits = served.limits;
  offerExamples(served.models);
  if (input === BLANK) input = examples.find((one) => one.title === title) ?? BLANK;
  showError("");
  showInput();
  describeIfShown();
}

const on = (id, kind, action) => $(id).addEventListener(kind, action);
const connectNow = () => connect().catch((error) => showError(error.message));

on("login", "submit", (event) => {
  event.preventDefault();
  connectNow();
});
on("dismiss", "click", () => showError(""));
on("open", "click", () => $("file").click());
on("file", "change", async () => {
  await openFiles([...$("file").files]);
  $("file").value = ""; // so that the same file can be opened again
});
on("inputs", "change", () => choose(allInputs()[$("inputs").selectedIndex]));
on("close", "click", () => {
  if (!confirm(`Remove ${input.title}, and your changes to it, from this page?`)) return;
  own = own.filter((other) => other !== input);
  choose(own.at(-1) ?? BLANK);
  $("inputs").focus();
});
on("undo", "click", () => {
  if (!confirm("Undo all your changes to the columns and their wording?")) return;
  $("inputs").focus();
  useTemplates(null);
});
on("graph", "input", (event) => {
  update({ text: $("graph").value });
  forgetAnswers();
  if (event.inputType === "insertFromPaste") describeIfShown();
});
on("reading", "change", readAgain);
on("describe-tab", "click", () => chooseTab("describe"));
on("check-tab", "click", () => chooseTab("check"));
on("tabs", "keydown", ({ key }) => /^Arrow(Left|Right)$/.test(key) && chooseTab($("checking").hidden ? "check" : "describe"));
on("describe", "click", () => describeNow());
on("noun", "input", () => {
  const subject = $("noun").value.trim() || undefined;
  change($("noun"), (templates) => withKeys(templates, { text: withKeys(templates.text, { subject }) }));
});
on("previous", "click", () => turnTo(start - description.count));
on("next", "click", () => $("next").ariaDisabled === "false" && turnTo(start + description.count));
on("from", "change", () => turnTo($("from").value - 1));
on("texts", "keydown", moveAmongCells);
on("bench", "mouseover", ({ target }) => pointAt(target));
on("bench", "focusin", ({ target }) => pointAt(target));
on("bench", "mouseleave", () => pointAt(document.activeElement));
for (const out of ["xlsx", "csv"]) {
  on(`download-${out}`, "click", () => attempt($("describe-status"), "Writing every text…", () => downloadTable(out)));
}
on("download-templates", "click", () => attempt($("describe-status"), "", downloadTemplates));
on("check", "click", checkNow);
on("text", "input", noteTextToCheck);
on("item", "input", noteTextToCheck);

addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("checking").hidden ? describeNow() : checkNow();
  if (key === "Escape") showError("");
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") openFiles([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => isStored || event.preventDefault());

const { own: earlier = [], title, tab = "describe" } = stored() ?? {};
own = earlier;
input = own.find((one) => one.title === title) ?? BLANK;
showTab(tab);
showInput();
connectNow();
