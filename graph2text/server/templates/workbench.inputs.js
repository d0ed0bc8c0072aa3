// The user's tables and graphs. Each keeps its own options, templates and text to check, for as long as the tab is open.
// One has a `title`, and either a `text` or a file's `name` and `base64`.
const EXAMPLES = JSON.parse($("examples").textContent);
const STORED = "graph2text inputs";
const BLANK = newInput({ title: "Paste, or pick an example", text: "" });

let examples = [];
let own = [];
let input = null; // the one that is shown
let isStored = true;

function newInput(fields) {
  return { reading: {}, templates: null, checked: { text: "", item: "" }, ...fields };
}

function freeTitle() {
  let number = 1;
  while (own.some((other) => other.title === `Your input ${number}`)) number++;
  return `Your input ${number}`;
}

function addOwn(fields) {
  own.push(newInput({ ...fields, title: fields.name ?? freeTitle() }));
  return own.at(-1);
}

// An example that the user changes becomes an input of their own, and the example stays as it was.
function update(fields) {
  if (!own.includes(input)) input = addOwn(input);
  Object.assign(input, fields);
  listInputs();
  store();
}

// A browser may forbid storage, and has room for only a few megabytes.
function store() {
  const tab = $("checking").hidden ? "describe" : "check";
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ own, title: input.title, tab }));
    isStored = true;
  } catch {
    isStored = false;
  }
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED));
  } catch {
    return null;
  }
}

function offerExamples(models) {
  examples = Object.entries(EXAMPLES).flatMap(([task, texts]) => {
    const model = models.find((one) => one.task === task);
    const reading = task === "nmt" ? { model: model?.name } : {}; // a sentence shows no sign of its format
    return model ? Object.entries(texts).map(([title, text]) => newInput({ title, text, reading })) : [];
  });
}

function listInputs() {
  const group = (label, some) => Object.assign(element("optgroup", "", ...some.map((one) => new Option(one.title))), { label });
  $("inputs").replaceChildren(group("Yours", [...own, BLANK]), group("Examples", examples));
  $("inputs").selectedIndex = allInputs().indexOf(input);
  $("close").hidden = !own.includes(input);
  $("undo").hidden = !input.isChanged;
}

const allInputs = () => [...own, BLANK, ...examples];
const isEmpty = () => input.base64 === undefined && !input.text.trim();

function offerSubjects(header) {
  const select = readingFields.find((field) => field.name === "subject");
  const names = new Set([...header, input.reading.subject].filter((name) => name?.trim() && name !== "none"));
  const options = [...names].map((name) => new Option(name, name));
  select.replaceChildren(new Option("automatic", ""), ...options, new Option("none: the rows have no names", "none"));
  select.value = input.reading.subject ?? "";
}

function showInput() {
  listInputs();
  offerSubjects([]);
  $("graph").hidden = input.base64 !== undefined;
  $("graph").value = input.text ?? "";
  for (const field of readingFields) field.value = input.reading[field.name] ?? "";
  $("text").value = input.checked.text;
  $("item").value = input.checked.item;
}

// What every request about the input holds.
function aboutInput(templates = input.templates) {
  if (isEmpty()) throw new Error("Paste a table or a graph first, or open a file.");
  if (new Blob([input.text ?? ""]).size > limits.file_bytes) throw tooLarge();
  const { text, name, base64, reading } = input;
  return { text, name, base64, ...reading, templates, labels: LABELS };
}

function tooLarge() {
  return new Error(`This has more than ${limits.file_bytes / 1e6} MB, which is the limit here. Split it, or use the g2t command.`);
}

// A file that is opened again keeps its options and templates.
async function inputOfFile(file) {
  if (file.size > limits.file_bytes) throw tooLarge();
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Is it a folder?`));
    reader.readAsDataURL(file);
  });
  const base64 = reader.result.split(";base64,")[1] ?? "";
  return Object.assign(own.find((other) => other.name === file.name) ?? addOwn({ name: file.name }), { base64 });
}

