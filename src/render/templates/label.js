// The labelling page. It shows what the server deals, and says "Saved" only when the server has.

import { byId, element } from "./dom.js";
import { Questions } from "./questions.js";

/**
 * @typedef {{item: string, keys: string[]}} Assignment
 * @typedef {{assignment: Assignment, round: ?number, html: string, markdown: string, logged: ?string,
 *   questions: import("./questions.js").Question[], note: string}} Item
 * @typedef {{item: ?Item, before: ?Assignment, labelled: number, left: number, advice: string}} Screen
 * @typedef {{assignment: Assignment, answers: ?string, gist: string, note: string}} HistoryLine
 * @typedef {{message: string, screen: ?Screen, history?: HistoryLine[]}} Outcome
 * @typedef {{action: string, assignment?: Assignment, answers?: (?string)[], note?: string}} Action
 * @typedef {{note: string, answers: Record<string, ?string>}} Draft
 */

// A new item takes no answer until the keys and the mouse have been still for this long.
const TIME_TO_SEE_MS = 500;
const PATIENCE_MS = 15_000;
const KEEP_EVERY_MS = 20_000;
const ASK_AGAIN_MS = 3_000;

const note = /** @type {HTMLTextAreaElement} */ (byId("note"));
const shortcuts = /** @type {HTMLInputElement} */ (byId("shortcuts"));
const markdown = /** @type {HTMLInputElement} */ (byId("markdown"));
const history = /** @type {HTMLDialogElement} */ (byId("history"));

/** @type {Screen} */
let view = { item: null, before: null, labelled: 0, left: 0, advice: "" };
let questions = new Questions([], [], onAnswer);
/** @type {() => unknown} */
let retry = () => {};
let isBusy = false;
let stillSince = 0;
let lastKept = Date.now();

/**
 * The browser keeps a note and the answers so far until they are saved, so that they outlast a reload and a restart.
 * @param {Assignment} assignment
 * @param {?Draft} [draft] What to keep, or null to forget it. Without it, nothing changes.
 * @returns {?Draft}
 */
function storedDraft({ item }, draft) {
  const key = JSON.stringify([byId("labeller").textContent, item]);
  try {
    if (draft === null) localStorage.removeItem(key);
    else if (draft) localStorage.setItem(key, JSON.stringify(draft));
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    // A browser that refuses storage can still label.
    return null;
  }
}

/** @returns {void} */
function keepDraft() {
  if (!view.item) return;
  const { assignment } = view.item;
  const answers = Object.fromEntries(assignment.keys.map((key, at) => [key, questions.answers[at]]));
  storedDraft(assignment, { note: note.value, answers });
}

/** @returns {boolean} */
function isAnswered() {
  return view.item?.questions.some((question) => question.answer !== null) ?? false;
}

/**
 * @param {Action} action
 * @returns {Promise<Response>}
 */
function post(action) {
  return fetch("act", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(action),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

/**
 * @param {Action} action
 * @returns {Promise<Outcome & {succeeded: boolean}>}
 */
async function ask(action) {
  const isSaving = ["answer", "withdraw"].includes(action.action);
  try {
    const response = await post(action);
    const isJson = response.headers.get("Content-Type") === "application/json";
    if (isJson) return { ...(await response.json()), succeeded: response.ok };
    const message = (isSaving ? "Not saved: " : "") + (await response.text()).slice(0, 200);
    return { message, screen: null, succeeded: false };
  } catch {
    const unsure = "Not saved, as far as this page knows: quis did not answer. Try again. It will not count twice.";
    return { message: isSaving ? unsure : "quis did not answer.", screen: null, succeeded: false };
  }
}

/**
 * Sends the action, and shows what came of it. It is made anew for a retry, which so has the note as it is by then.
 * @param {() => Action} make
 * @returns {Promise<void>}
 */
async function send(make) {
  if (isBusy) return;
  isBusy = true;
  retry = () => send(make);
  const action = make();
  // The note belongs to the item on the screen, so nothing may be added to it while that is being replaced.
  note.readOnly = true;
  const outcome = await ask(action);
  note.readOnly = false;
  const isSaved = outcome.succeeded && ["answer", "withdraw"].includes(action.action);
  if (isSaved && action.assignment) storedDraft(action.assignment, null);
  if (outcome.screen) show(outcome.screen);
  if (outcome.history) showHistory(outcome.history);
  if (outcome.message || action.action !== "show")
    byId("status").textContent = outcome.succeeded ? outcome.message : "";
  byId("problem").textContent = outcome.succeeded ? "" : outcome.message;
  byId("retry").hidden = outcome.succeeded || outcome.screen !== null;
  if (!outcome.succeeded) byId("problem").scrollIntoView({ block: "nearest" });
  isBusy = false;
}

/**
 * Acts on the item that is shown.
 * @param {string} action
 * @returns {Promise<void>}
 */
function act(action) {
  const answers = () => (action === "answer" ? questions.answers.map((answer) => answer ?? "") : []);
  return send(() => ({ action, assignment: view.item?.assignment, answers: answers(), note: note.value }));
}

/**
 * @param {Assignment} assignment
 * @returns {Promise<void>}
 */
function open(assignment) {
  history.close();
  return send(() => ({ action: "open", assignment }));
}

/**
 * The last answer saves them all. Whoever changes several that are saved already says when they have finished.
 * @returns {void}
 */
function onAnswer() {
  keepDraft();
  showButtons();
  if (!questions.answers.includes(null) && !(isAnswered() && questions.answers.length > 1)) act("answer");
}

/**
 * @param {Screen} next
 * @returns {void}
 */
function show(next) {
  const wasIdle = view.item === null && stillSince > 0;
  view = next;
  const { item } = view;
  const [labelled, left] = [view.labelled, view.left].map((count) => count.toLocaleString("en"));
  byId("progress").textContent = `Your labels: ${labelled}. Left for the team: ${left}.`;
  if (wasIdle && !item) return;

  const draft = item && storedDraft(item.assignment);
  note.value = draft?.note ?? item?.note ?? "";
  const asked = item?.questions ?? [];
  const answers = asked.map(({ answer }, at) => answer ?? draft?.answers[item?.assignment.keys[at] ?? ""] ?? null);
  questions = new Questions(asked, answers, onAnswer);
  const round = item && item.round !== null ? `, round ${item.round}` : "";
  byId("name").textContent = item ? `Item ${item.assignment.item}${round}` : "Nothing is left for you";
  byId("advice").textContent = item ? view.advice : "";
  showContent();
  showButtons();
  byId("name").focus({ preventScroll: true });
  byId("asked").scrollTo(0, 0);
  scrollTo(0, 0);
  stillSince = performance.now();
}

/** @returns {void} */
function showContent() {
  const { item } = view;
  if (!item) {
    const farewell = "Thank you. If more comes, it will appear here. What you skipped is under “Your labels”.";
    byId("content").replaceChildren(element("p", {}, farewell));
    return;
  }
  // The server has escaped all of the item's own text.
  const shown = element("div", { className: "item", innerHTML: markdown.checked ? item.markdown : item.html });
  for (const image of shown.querySelectorAll("img")) {
    const frame = element("button", { type: "button", className: "zoom", title: "Enlarge or shrink" });
    frame.addEventListener("click", () => frame.classList.toggle("enlarged"));
    image.addEventListener("error", () => frame.replaceWith(element("p", { className: "note" }, "No such image.")));
    image.replaceWith(frame);
    frame.append(image);
  }
  byId("content").replaceChildren(shown);
  if (item.logged === null) return;
  const logged = element("div", { className: "item" }, element("pre", { className: "wrapped" }, item.logged));
  byId("content").append(element("details", {}, element("summary", {}, "Show the JSON as it was logged"), logged));
}

/** @returns {void} */
function showButtons() {
  const count = questions.answers.length;
  const answered = isAnswered();
  const hint = count > 1 ? `Your ${count} labels are saved once you have given them all.` : "";
  byId("how").textContent = answered ? "You have labelled this item. Your label stands until you change it." : hint;
  byId("noting").hidden = !view.item;
  byId("viewing").hidden = !view.item;
  byId("skip").hidden = !view.item || answered;
  byId("leave").hidden = !answered;
  byId("withdraw").hidden = !answered;
  byId("save").hidden = !view.item || questions.answers.includes(null);
  byId("back").toggleAttribute("disabled", !view.before);
}

/**
 * @param {HistoryLine[]} lines
 * @returns {void}
 */
function showHistory(lines) {
  const entries = lines.map(({ assignment, answers, gist, note }) => {
    const button = element(
      "button",
      { type: "button", onclick: () => open(assignment) },
      element("strong", {}, `${assignment.item}: ${answers ?? "skipped"}`),
      element("span", { className: "note" }, gist),
      element("span", {}, note),
    );
    return element("li", {}, button);
  });
  byId("lines").replaceChildren(...(entries.length ? entries : [element("li", {}, "You have given none yet.")]));
  history.showModal();
}

/**
 * Stops a key or a click that comes before the person can have seen the item, such as the second of a double one.
 * @param {Event} event
 * @returns {boolean}
 */
function stopIfTooSoon(event) {
  if (!isBusy && performance.now() - stillSince >= TIME_TO_SEE_MS) return false;
  // The wait starts again, or the "0" of a "10" whose "1" was stopped would get through.
  stillSince = performance.now();
  event.preventDefault();
  event.stopPropagation();
  const isWorthSaying = !(event instanceof KeyboardEvent && event.key === "Enter");
  if (isWorthSaying && !isBusy) byId("problem").textContent = "That came too soon after the item, and was ignored.";
  return true;
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  const isTyping = target.matches("textarea, form input");
  if (isTyping && event.key === "Escape") byId("name").focus({ preventScroll: true });
  if (isTyping || history.open || !shortcuts.checked) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const isOnControl = target.matches("button, summary, input");
  if (event.key === "u") byId("back").click();
  else if (event.key === "l") byId("list").click();
  else if (event.key === "n") note.focus();
  else if (event.key === "s") byId(isAnswered() ? "leave" : "skip").click();
  else if (event.key === "Enter" && !isOnControl && !byId("save").hidden) byId("save").click();
  else {
    if (/^[\d.,-]$/.test(event.key) && !stopIfTooSoon(event)) questions.press(event);
    return;
  }
  event.preventDefault();
}

/**
 * Tells the server that the person is still at work, so that their item does not go to another.
 * @returns {void}
 */
function keep() {
  if (!view.item || isAnswered() || Date.now() - lastKept < KEEP_EVERY_MS) return;
  lastKept = Date.now();
  // If this is lost, the worst outcome is a second opinion.
  post({ action: "keep", assignment: view.item.assignment }).catch(() => {});
}

const showNext = () => send(() => ({ action: "show" }));

/** @type {Record<string, () => unknown>} */
const ON_CLICK = {
  save: () => act("answer"),
  skip: () => view.item && act("skip"),
  withdraw: () => act("withdraw"),
  leave: showNext,
  back: () => view.before && open(view.before),
  list: () => send(() => ({ action: "list" })),
  close: () => history.close(),
  retry: () => retry(),
};

for (const [id, work] of Object.entries(ON_CLICK)) byId(id).addEventListener("click", work);
byId("answers").addEventListener(
  "click",
  (event) => {
    const settles = "#questions button, #save, #skip, #withdraw, #leave";
    if (event.target instanceof Element && event.target.closest(settles)) stopIfTooSoon(event);
  },
  { capture: true },
);
byId("questions").addEventListener("input", showButtons);
note.addEventListener("input", keepDraft);
markdown.addEventListener("change", showContent);
shortcuts.addEventListener("change", () => document.body.classList.toggle("no-shortcuts", !shortcuts.checked));
addEventListener("keydown", onKey);
for (const sign of ["keydown", "pointermove", "pointerdown", "scroll"]) addEventListener(sign, keep, { passive: true });
setInterval(() => view.item || history.open || showNext(), ASK_AGAIN_MS);
showNext();
