// The labelling page. It shows what the server deals, and says "Saved" only when the server has.

/**
 * @typedef {{html: string, text: string}} Content
 * @typedef {{dimension: string, criteria: ?string, content: ?Content, choices: string[], range: ?number[],
 *   takes_other: boolean}} Question
 * @typedef {{ticket: string, item: ?string, questions: Question[], note: string, labelled: number, left: number,
 *   advice: string,
 *   can_undo: boolean}} View
 * @typedef {{action: string, ticket?: string, item?: string, answers?: string[], note?: string}} Action
 */

// With more choices than this, the answer is typed.
const MOST_BUTTONS = 12;
const PATIENCE_MS = 15_000;
const KEEP_EVERY_MS = 20_000;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const note = /** @type {HTMLTextAreaElement} */ (byId("note"));
const shortcuts = /** @type {HTMLInputElement} */ (byId("shortcuts"));

/** @type {View} */
let view = { ticket: "", item: null, questions: [], note: "", labelled: 0, left: 0, advice: "", can_undo: false };
/** @type {(string | null)[]} */
let answers = [];
/** @type {Action} */
let lastAction = { action: "show" };
// The position of the question that a key answers.
let active = 0;
let isBusy = false;
let lastKept = Date.now();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {Action} action
 * @returns {Promise<Response>}
 */
function post(action) {
  const headers = { "Content-Type": "application/json" };
  return fetch("act", {
    method: "POST",
    headers,
    body: JSON.stringify(action),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

/**
 * Sends the action, and shows what came of it. The server carries out one that is sent twice only once.
 * @param {Action} action
 * @returns {Promise<void>}
 */
async function send(action) {
  if (isBusy) return;
  [isBusy, lastAction] = [true, action];
  byId("status").textContent = "";
  const lead = action.action === "show" ? "" : "Not saved: ";
  /** @type {{message: string, screen: ?View}} */
  let outcome = { message: "", screen: null };
  let succeeded = false;
  try {
    const response = await post(action);
    const isJson = response.headers.get("Content-Type") === "application/json";
    outcome = isJson ? await response.json() : { message: lead + (await response.text()).slice(0, 200), screen: null };
    succeeded = response.ok;
  } catch {
    outcome.message = lead
      ? "Not saved, as far as this page knows: quis did not answer. Try again. It will not count twice."
      : "quis did not answer.";
  }
  if (outcome.screen) show(outcome.screen);
  byId("status").textContent = succeeded ? outcome.message : "";
  byId("problem").textContent = succeeded ? "" : outcome.message;
  byId("retry").hidden = outcome.screen !== null;
  if (!succeeded) byId("problem").scrollIntoView({ block: "nearest" });
  isBusy = false;
}

/**
 * @param {string} action
 * @returns {Promise<void>}
 */
function act(action) {
  const given = action === "answer" ? { answers: answers.map(String), note: note.value } : {};
  return send({ action, ticket: view.ticket, item: view.item ?? "", ...given });
}

/**
 * @param {View} next
 * @returns {void}
 */
function show(next) {
  // A note outlasts a restart of the server, which deals the same item again.
  note.value = next.note || (next.item === view.item ? note.value : "");
  view = next;
  answers = view.questions.map(() => null);
  const isDone = view.item === null;
  byId("name").textContent = isDone ? "Nothing is left for you" : `Item ${view.item}`;
  const contents = view.questions.flatMap(({ content }) => (content ? contentBlock(content) : []));
  const farewell = "Thank you. More may come when others have labelled theirs, so load this page again later.";
  byId("content").replaceChildren(...(isDone ? [element("p", {}, farewell)] : contents));
  byId("questions").replaceChildren(...view.questions.map(questionBlock));
  byId("how").textContent = `Your ${answers.length} labels are saved once you have given them all.`;
  byId("how").hidden = answers.length < 2;
  byId("noting").hidden = isDone;
  byId("skip").toggleAttribute("disabled", isDone);
  byId("undo").toggleAttribute("disabled", !view.can_undo);
  const [labelled, left] = [view.labelled, view.left].map((count) => count.toLocaleString("en"));
  byId("progress").textContent = `Your labels: ${labelled}. Left for the team: ${left}.`;
  byId("advice").textContent = view.advice;
  byId("advice").hidden = isDone || !view.advice;
  activate(0);
  byId("name").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {Content} content
 * @returns {HTMLElement[]}
 */
function contentBlock({ html, text }) {
  // The server has escaped all of the item's own text.
  const shown = element("div", { className: "item", innerHTML: html });
  const plain = element("div", { className: "item" }, element("pre", {}, text));
  return [shown, element("details", {}, element("summary", {}, "Show as plain text"), plain)];
}

/**
 * The key for each choice: its own digit on a scale of numbers, with 0 for 10, or else its position.
 * @param {Question} question
 * @returns {string[]}
 */
function keysOf({ choices, range }) {
  if (choices.length > MOST_BUTTONS) return [];
  if (!range) return choices.map((_, at) => (at < 9 ? String(at + 1) : ""));
  const ten = choices.includes("0") ? "t" : "0";
  return choices.map((choice) => (choice === "10" ? ten : choice.length === 1 ? choice : ""));
}

/**
 * @param {Question} question
 * @param {number} position
 * @returns {HTMLFieldSetElement}
 */
function questionBlock(question, position) {
  const keys = keysOf(question);
  const buttons = keys.map((key, at) => {
    const choice = question.choices[at];
    const hint = key && key !== choice ? [element("kbd", { ariaHidden: "true" }, key)] : [];
    const button = element("button", { type: "button", value: choice, ariaPressed: "false" }, ...hint, choice);
    button.addEventListener(
      "click",
      firstClickOnly(() => choose(position, choice)),
    );
    return button;
  });
  const typed = buttons.length === 0 || question.takes_other ? [typedAnswer(question, position)] : [];
  const block = element(
    "fieldset",
    {},
    element("legend", {}, question.dimension),
    element("p", { className: "criteria" }, question.criteria ?? ""),
    element("div", { className: "actions choices" }, ...buttons),
    ...typed,
  );
  block.addEventListener("focusin", () => activate(position));
  return block;
}

/**
 * @param {Question} question
 * @param {number} position
 * @returns {HTMLFormElement}
 */
function typedAnswer({ dimension, choices, range }, position) {
  const placeholder = range
    ? `${range[0]} to ${range[1]}`
    : choices.length > MOST_BUTTONS
      ? "A label"
      : "Another label";
  const ariaLabel = `${dimension}: ${placeholder}`;
  const input = element("input", { placeholder, ariaLabel, required: true, autocomplete: "off" });
  const list = element("datalist", { id: `choices-${position}` }, ...choices.map((value) => new Option(value)));
  if (range) Object.assign(input, { type: "number", min: range[0], max: range[1], step: "any" });
  else input.setAttribute("list", list.id);
  const form = element("form", { className: "actions choices" }, input, list, element("button", {}, "Enter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(position, input.value);
  });
  return form;
}

/**
 * The second half of a double click would answer the next item unseen.
 * @param {() => unknown} work
 * @returns {(event: MouseEvent) => unknown}
 */
function firstClickOnly(work) {
  return (event) => event.detail > 1 || work();
}

/**
 * @param {number} position
 * @returns {void}
 */
function activate(position) {
  active = position;
  [...byId("questions").children].forEach((block, at) => {
    block.classList.toggle("active", at === position && answers.length > 1);
  });
}

/**
 * Notes one answer, and then saves them all or moves to a question that has none.
 * @param {number} position
 * @param {string} choice
 * @returns {void}
 */
function choose(position, choice) {
  if (isBusy) return;
  answers[position] = choice;
  const blocks = byId("questions").children;
  for (const button of blocks[position].querySelectorAll("button[value]")) {
    button.ariaPressed = String(button.getAttribute("value") === choice);
  }
  const unanswered = answers.indexOf(null);
  if (unanswered === -1) act("answer");
  else (blocks[unanswered].querySelector("button") ?? blocks[unanswered].querySelector("input"))?.focus();
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  if (event.target === note && event.key === "Escape") byId("name").focus({ preventScroll: true });
  const isTyping = event.target instanceof Element && event.target.matches("textarea, form input");
  if (isTyping || !shortcuts.checked || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const question = view.questions[active];
  const at = question ? keysOf(question).indexOf(event.key) : -1;
  if (at !== -1) choose(active, question.choices[at]);
  else if (event.key === "u") byId("undo").click();
  else if (event.key === "s") byId("skip").click();
  else if (event.key === "n") note.focus();
  else {
    // A digit starts a score that has to be typed.
    if (/^\d$/.test(event.key) && question?.range) byId("questions").children[active].querySelector("input")?.focus();
    return;
  }
  event.preventDefault();
}

/**
 * Tells the server that the person is still at work, so that their item does not go to another.
 * @returns {void}
 */
function keep() {
  if (Date.now() - lastKept < KEEP_EVERY_MS) return;
  lastKept = Date.now();
  // If this is lost, the worst outcome is a second opinion.
  post({ action: "keep" }).catch(() => {});
}

byId("undo").addEventListener(
  "click",
  firstClickOnly(() => act("undo")),
);
byId("skip").addEventListener(
  "click",
  firstClickOnly(() => act("skip")),
);
byId("retry").addEventListener("click", () => send(lastAction));
shortcuts.addEventListener("change", () => document.body.classList.toggle("no-shortcuts", !shortcuts.checked));
addEventListener("keydown", onKey);
for (const sign of ["keydown", "pointermove", "pointerdown", "scroll"]) addEventListener(sign, keep, { passive: true });
send({ action: "show" });
