// Showing what the check says of a text.
const SIGNS = { contradicted: "✗ contradicted", omitted: "– omitted", added: "+ added", stated: "✓ stated" };

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// A text in pieces, each with the marks that cover it. A mark has `start` and `end`, in code points.
function pieces(text, marks) {
  const letters = [...text];
  const cuts = [...new Set([0, letters.length, ...marks.flatMap((mark) => [mark.start, mark.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => ({
    words: letters.slice(cuts[i], end).join(""),
    end,
    marks: marks.filter((mark) => mark.start <= cuts[i] && end <= mark.end),
  }));
}

// Where marks overlap, a fault wins.
function markedText(text, check) {
  const marks = [
    ...check.facts.flatMap((fact) => fact.spans.map(([start, end]) => ({ start, end, status: fact.status }))),
    ...check.added_spans.map(([start, end]) => ({ start, end, status: "added" })),
  ];
  const parts = pieces(text, marks).map(({ words, end, marks }) => {
    const status = Object.keys(SIGNS).find((sign) => marks.some((mark) => mark.status === sign));
    if (!status) return words;
    const mark = Object.assign(element("mark", status, words), { title: status });
    const isEnd = marks.some((one) => one.status === status && one.end === end);
    if (isEnd) mark.dataset.tag = status === "stated" ? "✓" : SIGNS[status];
    return mark;
  });
  return Object.assign(paragraph(...parts), { className: "marked" });
}

// Only a check that read every fact may look like a pass.
function summaryOf(check) {
  if (check.error) return { tone: "bad", words: `Not checked. ${inPageWords(check.error)}` };
  const cut = check.truncated ? " The text stops at the length limit." : "";
  const tone = !check.faithful || cut ? "bad" : check.facts.length && check.relations_checked !== false ? "good" : "";
  if (!check.facts.length) {
    const counts = ["missing", "repeated", "added"].map((kind) => [faultsOf(check, kind).length, kind]);
    const found = counts.filter(([count]) => count).map((pair) => pair.join(" ")).join(", ");
    return { tone, words: `Only words were compared, not their meaning: ${found || "none is missing or added"}.${cut}` };
  }
  const having = (status) => check.facts.filter((fact) => fact.status === status).length;
  const faults = [[having("contradicted"), "contradicted"], [having("omitted"), "omitted"], [check.added.length, "added"]];
  const found = faults.filter(([count]) => count).map((pair) => `, ${pair.join(" ")}`).join("");
  const limit = check.relations_checked === false ? " Only names and values were compared, not how they are related." : "";
  const doubt = !check.faithful && !found ? " The check is not sure of them all." : "";
  return { tone, words: `${having("stated")} of ${counted(check.facts.length, "fact")} stated${found}.${doubt}${limit}${cut}` };
}

function factList(text, check) {
  const item = (status, ...words) => element("li", status, element("b", "", SIGNS[status]), paragraph(...words));
  const factItem = (fact) => {
    const words = fact.spans.map(([start, end]) => [...text].slice(start, end).join("")).join(" … ");
    const instead = fact.status === "contradicted" && words ? [" ", element("small", "", `The text has “${words}”.`)] : [];
    return item(fact.status, tripleText(fact), ...instead);
  };
  const having = (status) => check.facts.filter((fact) => fact.status === status).map(factItem);
  const added = check.added.map((words) => item("added", `“${words}”`));
  return element("ul", "facts", ...having("contradicted"), ...added, ...having("omitted"), ...having("stated"));
}

function verdictOf(text, check) {
  const { tone, words } = summaryOf(check);
  const summary = element("p", `summary ${tone}`, words);
  if (check.error) return element("div", "stack", element("p", "marked", text), summary);
  const faults = check.facts.length ? [factList(text, check)] : faultRows(check, ["missing", "repeated", "added"]);
  return element("div", "stack", markedText(text, check), summary, ...faults, figure(check.svg));
}

