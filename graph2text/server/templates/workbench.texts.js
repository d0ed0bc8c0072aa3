// The texts: a composed one with its cells, and a network's with its alternatives.
function button(words, action) {
  const made = element("button", "button", words);
  made.addEventListener("click", action);
  return made;
}

// A page that is not on this machine or behind TLS is given no clipboard.
async function copy(text, place) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  getSelection().selectAllChildren(place);
  if (!document.execCommand("copy")) throw new Error();
}

// `textOf` gives the item's text as it is now shown.
function textHeading(number, id, textOf) {
  const heading = element("div", "heading", element("small", "", `${number.toLocaleString("en")}${id === `${number}` ? "" : ` · ${id}`}`));
  const copying = button("Copy", async () => {
    const place = heading.parentElement.querySelector(".text, .marked");
    await copy(textOf(), place).then(
      () => (copying.textContent = "Copied"),
      () => showError("This browser does not allow copying. Select the text, and copy it yourself."),
    );
    setTimeout(() => (copying.textContent = "Copy"), 1500);
  });
  heading.append(copying, button("Edit and check", () => editAndCheck(textOf(), number)));
  return heading;
}

function composedItem(result, number) {
  const marksOf = (key, isValue) => result.cells.flatMap((cell, i) => cell[key].map(([start, end]) => ({ start, end, i, isValue })));
  const columnsOf = (indices) => indices.map((i) => result.cells[i].column);
  const words = pieces(result.text, [...marksOf("spans", false), ...marksOf("value_spans", true)]).map(({ words, marks }) => {
    const values = marks.filter((mark) => mark.isValue);
    const cells = (values.length ? values : marks).map((mark) => mark.i);
    const span = element("span", values.length ? "value" : "", words);
    return cells.length ? Object.assign(span, { cells, columns: columnsOf(cells) }) : words;
  });
  const cells = result.cells.map((cell, i) => {
    const item = element("li", cell.spans.length ? "" : "unsaid", element("small", "", cell.name), cell.value || "–");
    const title = cell.spans.length ? "" : "The text has no words for this cell";
    return Object.assign(item, { cells: [i], columns: [cell.column], tabIndex: i ? -1 : 0, title, dir: "auto" });
  });
  const text = Object.assign(paragraph(...words), { className: "text" });
  const list = Object.assign(element("ul", "cells", ...cells), { ariaLabel: "Its cells; the arrow keys move among them" });
  return element("li", "", textHeading(number, result.id, () => result.text), text, list, ...(result.svg ? [figure(result.svg)] : []));
}

function generatedItem(result, number) {
  const shown = element("div", "");
  let chosen;
  const choices = result.alternatives.map((one) => {
    const choice = Object.assign(button(one.text, () => choose(one)), { dir: "auto" });
    choice.append(element("small", "", summaryOf(one).words));
    return choice;
  });
  function choose(one) {
    chosen = one;
    shown.replaceChildren(verdictOf(one.text, one));
    choices.forEach((choice, i) => (choice.ariaPressed = `${result.alternatives[i] === one}`));
  }
  choose(result.alternatives[0]);
  const others = element("div", "alternatives", element("h3", "", "Alternatives"), ...choices);
  return element("li", "", textHeading(number, result.id, () => chosen.text), shown, ...(choices.length > 1 ? [others] : []));
}

function resultItem(result, number) {
  if (result.error) return element("li", "", element("p", "problem", `${number} has no text. ${inPageWords(result.error)}`));
  return result.cells ? composedItem(result, number) : generatedItem(result, number);
}

// Whatever had the focus among the old texts has it among the new.
function showTexts(results, start) {
  const stops = () => [...$("texts").querySelectorAll("button, [tabindex]")];
  const focused = stops().indexOf(document.activeElement);
  $("texts").replaceChildren(...results.map((result, i) => resultItem(result, start + i + 1)));
  stops()[focused]?.focus({ preventScroll: true });
  pointAt(document.activeElement);
}

// Mark the words, the cells and the column that belong with a word, a cell or a column.
function pointAt(target) {
  for (const place of document.querySelectorAll(".pointed")) place.classList.remove("pointed");
  const [column, own] = [target?.closest(".column"), target?.closest(".text > span, .cells > li")];
  const places = (within) => [...within.querySelectorAll(".text > span, .cells > li")];
  let marked = [];
  if (column) marked = places($("texts")).filter((place) => place.columns.includes(column.dataset.name));
  if (own) {
    marked = places(own.closest("#texts > li")).filter((place) => place.cells.some((i) => own.cells.includes(i)));
    marked.push(...[...$("columns").children].filter((editor) => own.columns.includes(editor.dataset.name)));
  }
  for (const place of marked) place.classList.add("pointed");
}

function moveAmongCells(event) {
  const cell = event.target.closest(".cells > li");
  const next = { ArrowRight: cell?.nextElementSibling, ArrowLeft: cell?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  [cell.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

