// Asking the server, and saying what went wrong in the page's own words.
const running = new Map(); // for each kind of request, the controller of the last
const readingFields = [...$("reading").querySelectorAll("[name]")];
const labelOf = (field) => field.closest("label").firstElementChild.textContent;
const LABELS = { item: labelOf($("item")), ...Object.fromEntries(readingFields.map((field) => [field.name, labelOf(field)])) };

const cancel = (kind) => running.get(kind)?.abort();
const isCancelled = (error) => error.name === "AbortError";

// A request ends the last of its own kind, so the server drops that work and no late answer is shown.
async function ask(kind, path, body, read = (response) => response.json()) {
  cancel(kind);
  const { signal } = running.set(kind, new AbortController()).get(kind);
  const headers = { "Content-Type": "application/json" };
  if ($("token").value) headers.Authorization = `Bearer ${$("token").value.trim().replace(/[^!-~]/g, "?")}`;
  const method = body ? "POST" : "GET";
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal }).catch((error) => {
    throw isCancelled(error) ? error : new Error("The server does not answer. Is `g2t serve` still running?");
  });
  $("login").hidden = response.status !== 401;
  if (response.status === 401) throw new Error($("token").value ? "That is not this server’s token." : "");
  if (response.status === 503) throw new Error("The server is busy. Try again in a moment.");
  if (!response.ok) throw new Error((await response.json()).error);
  const answer = await read(response);
  signal.throwIfAborted();
  return answer;
}

// A message of the server starts with the name of the file, and speaks of templates as a file would hold them.
function inPageWords(message) {
  const name = `${input.name ?? "input"}:`;
  const words = (message.startsWith(name) ? message.slice(name.length).replace(/^(\d+):/, "Line $1:") : message)
    .replace(/^templates:(\d+):/, "Line $1 of the templates:")
    .replace(/^templates: /, "")
    .replace(/^`\w+` of \[columns\..*\]: |; a flag takes the keys .*/g, "")
    .replace(/\[columns\.(.*?)\] names no column here/, "your changes to `$1` are for no column here")
    .replace(/`([^`]*)`/g, "“$1”")
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const fieldNamedIn = (message) => readingFields.find((field) => new RegExp(`“${labelOf(field)}[”:]`).test(message));

function showError(message) {
  $("error").textContent = message && inPageWords(message);
  $("alert").hidden = !message;
  if (fieldNamedIn(message)) $("reading").open = true;
}

// While `work` runs, `status` says so. Afterwards it says what `work` returns.
async function attempt(status, doing, work) {
  const turn = (status.turn = {});
  const panel = status.closest("[role=tabpanel]");
  status.textContent = doing;
  panel.ariaBusy = "true";
  showError("");
  const outcome = await work().catch((error) => void (isCancelled(error) || showError(error.message)));
  if (status.turn !== turn) return;
  status.textContent = outcome ?? "";
  panel.ariaBusy = "false";
}

