// The questions about one item, and the answers that have been given to them so far.

import { byId, element } from "./dom.js";

/**
 * @typedef {{names: string[], range: ?number[], assumed: boolean}} Choices
 * @typedef {{dimension: string, criteria: ?string, choices: Choices, is_typed: boolean, answer: ?string}} Question
 */

// With more choices than this, the answer is typed.
const MOST_BUTTONS = 12;

export class Questions {
  /**
   * @param {Question[]} questions
   * @param {(?string)[]} answers
   * @param {() => void} onAnswer
   */
  constructor(questions, answers, onAnswer) {
    this.questions = questions;
    this.answers = answers;
    this.onAnswer = onAnswer;
    // The position of the question that a key answers.
    this.active = 0;
    this.blocks = questions.map((question, position) => this.block(question, position));
    byId("questions").replaceChildren(...this.blocks);
    for (const position of questions.keys()) this.mark(position);
    this.activate(Math.max(0, answers.indexOf(null)));
  }

  /**
   * @param {Question} question
   * @param {number} position
   * @returns {HTMLFieldSetElement}
   */
  block(question, position) {
    const { names, assumed } = question.choices;
    const buttons = (names.length > MOST_BUTTONS ? [] : names).map((name, at) => {
      const hint = choiceOfKey(question, String(at + 1)) ? [element("kbd", { ariaHidden: "true" }, `${at + 1}`)] : [];
      const onclick = () => this.choose(position, name);
      return element("button", { type: "button", value: name, onclick }, ...hint, name);
    });
    const hasField = question.is_typed || assumed || buttons.length === 0;
    const block = element(
      "fieldset",
      { tabIndex: -1 },
      element("legend", {}, question.dimension),
      element("p", { className: "criteria" }, question.criteria ?? ""),
      element("div", { className: "actions choices" }, ...buttons),
      ...(hasField ? [this.field(question, position)] : []),
    );
    block.addEventListener("focusin", () => this.activate(position));
    return block;
  }

  /**
   * @param {Question} question
   * @param {number} position
   * @returns {HTMLFormElement}
   */
  field({ dimension, choices: { names, range }, is_typed }, position) {
    const label = is_typed || names.length > MOST_BUTTONS ? "A label" : "Another label";
    const placeholder = range ? `Type ${range[0]} to ${range[1]}` : label;
    const input = element("input", { placeholder, ariaLabel: `${dimension}: ${placeholder}`, autocomplete: "off" });
    const list = element("datalist", { id: `choices-${position}` }, ...names.map((value) => new Option(value)));
    // A field of the type "number" drops the comma of "8,5" in some locales, and would save 85.
    if (range) input.inputMode = range[0] < 0 ? "text" : "decimal";
    else input.setAttribute("list", list.id);
    input.addEventListener("input", () => {
      input.setCustomValidity("");
      // What the field held is no longer the answer, and what it holds is not until Enter is pressed.
      this.answers[position] = null;
      this.mark(position, input.value);
    });
    const form = element("form", { className: "actions choices" }, input, list, element("button", {}, "Enter"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = input.value.trim();
      const score = Number(typed.replace(",", "."));
      if (typed === "") return;
      if (!range || (range[0] <= score && score <= range[1])) return this.choose(position, typed);
      input.setCustomValidity(`${typed} is not a score from ${range[0]} to ${range[1]}.`);
      input.reportValidity();
    });
    return form;
  }

  /**
   * Shows the question's answer on its buttons and in its field.
   * @param {number} position
   * @param {string} [typed]
   * @returns {void}
   */
  mark(position, typed) {
    const answer = this.answers[position];
    const block = this.blocks[position];
    for (const button of block.querySelectorAll("button[value]")) {
      button.ariaPressed = String(button.getAttribute("value") === answer);
    }
    const input = block.querySelector("input");
    const isOnButton = block.querySelector("[aria-pressed=true]") !== null;
    if (input && typed === undefined) input.value = isOnButton ? "" : (answer ?? "");
  }

  /**
   * @param {number} position
   * @returns {void}
   */
  activate(position) {
    this.active = position;
    this.blocks.forEach((block, at) => {
      block.classList.toggle("active", at === position && this.blocks.length > 1);
    });
  }

  /**
   * Notes one answer and moves to the next question. The focus goes to no button, which Enter would press.
   * @param {number} position
   * @param {string} answer
   * @returns {void}
   */
  choose(position, answer) {
    this.answers[position] = answer;
    this.mark(position);
    const unanswered = this.answers.indexOf(null);
    this.blocks[unanswered === -1 ? Math.min(position + 1, this.blocks.length - 1) : unanswered].focus();
    this.onAnswer();
  }

  /**
   * Gives the answer that a key stands for, or lets the key start a typed one.
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  press(event) {
    const question = this.questions[this.active];
    const choice = question && choiceOfKey(question, event.key);
    if (choice) {
      event.preventDefault();
      this.choose(this.active, choice);
    } else if (question?.is_typed && /^[\d.,-]$/.test(event.key)) {
      const input = this.blocks[this.active].querySelector("input");
      input?.focus();
      input?.select();
    }
  }
}

/**
 * A label is given by its position. A number has no key, since "1" may be the start of "10" or of "1.5".
 * @param {Question} question
 * @param {string} key
 * @returns {string | undefined}
 */
function choiceOfKey({ choices: { names }, is_typed }, key) {
  return is_typed || names.length > 9 || !/^[1-9]$/.test(key) ? undefined : names[Number(key) - 1];
}
