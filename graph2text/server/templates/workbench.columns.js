// An editor for each column. Each edit is a function from the templates to new ones, which `change` tries.
const SOURCES = { neutral: "in doubt", rule: "made by rule", lexicon: "built in", user: "yours" };
const ROLES = {
  subject: "names the rows",
  skipped: "left out",
  id: "left out: an id",
  index: "left out: row numbers",
  reference: "left out: earlier texts",
  unit: "another column’s unit",
  detail: "details another column",
  pair: "names further columns",
};
const LEFT_OUT = ["skipped", "id", "index", "reference"];
const SENTENCES = ["say", "true", "false"];

const ownValue = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

// A copy of a table with these keys set. One that is set to undefined, or to an empty table, is removed.
function withKeys(table, changes) {
  const isKept = (value) => value !== undefined && JSON.stringify(value) !== "{}";
  return Object.fromEntries(Object.entries({ ...table, ...changes }).filter(([, value]) => isKept(value)));
}

// The templates may name a column in any case.
function withRule(templates, column, changes) {
  const key = Object.keys(templates.columns ?? {}).find((name) => name.toLowerCase() === column.name.toLowerCase()) ?? column.name;
  const rule = changes && withKeys(ownValue(templates.columns, key), changes);
  return withKeys(templates, { columns: withKeys(templates.columns, { [key]: rule }) });
}

// The entry that an editor's sentences make. With none, the built-in wording comes back.
function entryOf(editor) {
  const [say, yes, no] = SENTENCES.map((name) => editor.fields[name].value.trim() || undefined);
  const { sentences, kept } = editor.column;
  if ("say" in sentences) return say && { say, ...kept };
  if (!yes) return no && { false: no, ...kept };
  return no ? { true: yes, false: no, ...kept } : { say: yes, value: "flag", ...kept };
}

function editOf(editor, field) {
  const [column, value] = [editor.column, field.value.trim()];
  const rule = (changes) => (templates) => withRule(templates, column, changes);
  if (SENTENCES.includes(field.name)) {
    const entry = entryOf(editor);
    return (templates) => withKeys(templates, { [column.key]: entry });
  }
  if (field.name === "type") {
    const [type, order] = value.split(", ");
    return rule({ type: type || undefined, order });
  }
  if (field.name === "unit") return rule({ unit: value.toLowerCase() === "none" ? "" : value || undefined });
  if (field.name === "rename") return rule({ rename: value || undefined });
  if (field.name === "skip") return rule({ skip: field.checked === editor.isLeftOutByItself ? undefined : field.checked });
  return (templates) => withKeys(withRule(templates, column), column.key ? { [column.key]: undefined } : {});
}

function understood(column) {
  if (column.role !== "fact") return ROLES[column.role];
  const type = { flag: "yes or no", missing: "empty", nameless: "nested" }[column.type] ?? column.type;
  return [
    type && `${column.list ? "list of " : ""}${type}${column.unit ? ` in ${column.unit}` : ""}`,
    column.type === "date" && column.order,
    column.decimal === "," && "decimal comma",
    column.missing && `${column.missing.toLocaleString("en")} missing`,
    column.kept_as_text && `${column.kept_as_text.toLocaleString("en")} kept as text`,
  ].filter(Boolean).join(" · ");
}

function newEditor(name) {
  const editor = $("column").content.firstElementChild.cloneNode(true);
  editor.dataset.name = editor.querySelector("b").textContent = name;
  editor.fields = Object.fromEntries([...editor.querySelectorAll("[name]")].map((field) => [field.name, field]));
  editor.addEventListener("input", ({ target }) => change(target, editOf(editor, target)));
  editor.addEventListener("focusout", () => setTimeout(() => fillEditor(editor, editor.column)));
  editor.fields.reset.addEventListener("click", ({ target }) => {
    for (const field of Object.values(editor.fields)) forgetChange(field);
    change(target, editOf(editor, target));
  });
  return editor;
}

// A field that the user is working on keeps what they typed.
function fillField(field, value, key = "value") {
  if (field !== document.activeElement && field.ariaInvalid !== "true" && !changes.has(field)) field[key] = value;
}

function fillEditor(editor, column) {
  const { fields } = Object.assign(editor, { column });
  const [rule, isFact, isLeftOut] = [column.rule ?? {}, column.role === "fact", LEFT_OUT.includes(column.role)];
  const show = (part, isShown) => (part.hidden = !isShown);
  Object.assign(editor.querySelector(".badge"), { className: `badge ${column.source ?? ""}`, textContent: SOURCES[column.source] ?? "" });
  editor.querySelector(".understood").textContent = understood(column);
  editor.querySelector(".sample").textContent = column.sample ?? (column.sentences && !column.source ? "It has no sentence of its own." : "");
  for (const name of SENTENCES) {
    show(fields[name].parentElement, name in (column.sentences ?? {}));
    fillField(fields[name], column.sentences?.[name] ?? "");
  }
  show(editor.querySelector(".help"), column.sentences?.say !== undefined);
  show(editor.querySelector(".fields"), column.rule && isFact);
  show(fields.skip.parentElement, column.rule && (isFact || isLeftOut));
  show(fields.reset, column.role !== "subject" || Object.keys(rule).length);
  editor.querySelector(".choose").hidden = column.role !== "subject";
  if (rule.skip === undefined) editor.isLeftOutByItself = isLeftOut;
  editor.isLeftOutByItself ??= !rule.skip;
  fillField(fields.skip, isLeftOut, "checked");
  fillField(fields.type, [rule.type, rule.type === "date" && rule.order].filter(Boolean).join(", "));
  fillField(fields.unit, rule.unit === "" ? "none" : (rule.unit ?? ""));
  fillField(fields.rename, rule.rename ?? "");
  fields.unit.placeholder = column.unit ?? "kg, EUR…";
  fields.rename.placeholder = column.property ?? "";
}

// Editors keep their places, so that none moves away from under the user's hands.
function showColumns(columns) {
  const editors = new Map([...$("columns").children].map((editor) => [editor.dataset.name, editor]));
  const isFirst = !editors.size;
  for (const column of columns) {
    const editor = editors.get(column.name) ?? $("columns").appendChild(newEditor(column.name));
    editors.delete(column.name);
    fillEditor(editor, column);
  }
  for (const gone of editors.values()) gone.remove();
  if (isFirst && columns.length) $("columns").firstElementChild.open = true;
}

