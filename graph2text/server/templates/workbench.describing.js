// Describing the input, trying the user's changes, and downloading the result.
const ALTERNATIVES = 4;
const PAUSE = 200; // milliseconds without typing, after which a change is tried

let description = null; // the last answer about the input as it is now
let start = 0;
const changes = new Map(); // that are yet to be tried, by their fields
let changeTimer;
let changing = Promise.resolve();

function forgetDescription() {
  cancel("describe");
  cancel("download");
  changes.clear();
  [description, start] = [null, 0];
  $("description").hidden = $("downloads").hidden = true;
  $("describe-status").textContent = "";
  forgetChange($("noun"));
  for (const id of ["columns", "texts"]) $(id).replaceChildren();
}

// `templates` become the input's own only if the server accepts them.
async function describe(templates = input.templates) {
  const body = { ...aboutInput(templates), start, alternatives: ALTERNATIVES, draw: true };
  description = await ask("describe", "file/describe", body);
  if (templates !== input.templates) {
    update({ templates: templates && description.templates, isChanged: Boolean(templates) });
    forgetVerdict();
  }
  showDescription();
  const { items, faulty, model } = description;
  return `${counted(items - faulty, "text")} by ${model}${faulty ? `; ${counted(faulty, "item has", "items have")} none` : ""}.`;
}

function showDescription() {
  const { columns, results, items, faults, faulty, warnings, templates } = description;
  const more = faulty > faults.length ? [`${counted(faulty - faults.length, "more item")} cannot be read.`] : [];
  const notes = [...warnings.map(inPageWords), ...faults.map((fault) => `No text. ${inPageWords(fault)}`), ...more];
  $("notes").replaceChildren(...notes.map(noteItem));
  offerSubjects(description.header);
  $("wording").hidden = $("download-templates").hidden = $("same").hidden = !columns;
  $("columns-heading").firstChild.textContent = columns?.some((column) => column.rule) ? "Columns" : "Properties";
  showColumns(columns ?? []);
  fillField($("noun"), templates?.text?.subject ?? "");
  showTexts(results, start);
  const [first, last] = [start + 1, start + results.length].map((number) => number.toLocaleString("en"));
  $("range").textContent = items > results.length ? `${first === last ? first : `${first}–${last}`} of ${items.toLocaleString("en")}` : "";
  $("pager").hidden = items <= results.length;
  $("previous").ariaDisabled = `${start === 0}`;
  $("next").ariaDisabled = `${start + results.length >= items}`;
  fillField(Object.assign($("from"), { max: items }), start + 1);
  $("command").textContent = command();
  $("description").hidden = $("downloads").hidden = false;
}

// A note that names a field leads to it.
function noteItem(note) {
  const field = fieldNamedIn(note);
  const goThere = () => {
    $("reading").open = true;
    field.focus();
  };
  return element("li", "", note, ...(field ? [" ", button("Change", goThere)] : []));
}

function describeNow(templates) {
  return attempt($("describe-status"), "Writing…", async () => {
    await triedChanges();
    return describe(templates);
  });
}

function turnTo(first) {
  const place = Math.max(0, Math.min(Math.floor(first), description.items - 1));
  if (place === start) return;
  start = place;
  describeNow();
}

function change(field, edit) {
  changes.set(field, edit);
  $("describing").ariaBusy = "true";
  clearTimeout(changeTimer);
  changeTimer = setTimeout(() => attempt($("describe-status"), "Writing…", triedChanges), PAUSE);
}

// One at a time, so that a refusal belongs to one field. The texts keep the last templates that were accepted.
function triedChanges() {
  return (changing = changing.then(async () => {
    let outcome;
    while (changes.size) {
      const [[field, edit]] = changes;
      const isLatest = () => changes.get(field) === edit; // the user may have typed on
      try {
        outcome = await describe(edit(description.templates));
        if (isLatest()) forgetChange(field);
      } catch (error) {
        if (isLatest() && !isCancelled(error)) showProblem(field, error.message);
      }
    }
    if (outcome && description) showColumns(description.columns);
    return outcome;
  }));
}

function forgetChange(field) {
  changes.delete(field);
  field.ariaInvalid = null;
  field.parentElement.querySelector(":scope > .problem")?.remove();
}

function showProblem(field, message) {
  forgetChange(field);
  const words = inPageWords(message.replace(/the template for `.*?`/, "this")).replace(/\.?$/, ".");
  const problem = Object.assign(element("span", "problem", `${words} The texts are as they were.`), { role: "alert" });
  field.ariaInvalid = "true";
  field.after(problem);
  if (field === document.activeElement) problem.scrollIntoView({ block: "nearest" });
}

const stem = () => (input.name ?? "input").replace(/(.)\.\w+(\.(gz|bz2|xz))?$/, "$1");

// For a POSIX shell. A name never starts with a hyphen, and no word has a line break.
function command() {
  const quoted = (word) => (/^[\w.\/=-]+$/.test(word) ? word : `'${word.replace(/\p{Cc}/gu, " ").replaceAll("'", "'\\''")}'`);
  const path = (name) => name.replace(/^-/, "./-");
  const { model, ...reading } = input.reading;
  const flags = Object.entries(reading).map(([key, value]) => `--${key.replace("_", "-")}=${value}`);
  if (description.faulty) flags.push("--skip-invalid");
  const files = ["--templates", path(`${stem()}.toml`), "--out", path(`${stem()}-texts.xlsx`)];
  return ["g2t", "decode", description.model, path(input.name ?? "FILE"), ...flags, ...files].map(quoted).join(" ");
}

function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${name}.`;
}

async function downloadTable(out) {
  await triedChanges();
  const body = { ...aboutInput(), out, skip_invalid: description.faulty > 0 };
  return save(await ask("download", "file/table", body, (response) => response.blob()), `${stem()}-texts.${out}`);
}

async function downloadTemplates() {
  await triedChanges();
  return save(new Blob([`# ${command()}\n\n${description.templates_file}`]), `${stem()}.toml`);
}

