// The lead's page. It is refreshed only when asked, since each refresh may read all the inputs again.

/**
 * @param {string} action
 * @param {string} name
 * @returns {Promise<void>}
 */
async function change(action, name) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(name) };
  const response = await fetch(action, request).catch(() => null);
  const problem = document.getElementById("problem");
  if (response?.ok) location.reload();
  else if (problem) problem.textContent = `Not done: ${response ? await response.text() : "quis did not answer."}`;
}

/**
 * @param {HTMLButtonElement} button
 * @returns {Promise<void>}
 */
async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.value);
    button.textContent = "Copied";
  } catch {
    // A page that is served without TLS has no clipboard.
    prompt("Copy this link.", button.value);
  }
}

document.getElementById("refresh")?.addEventListener("click", () => location.reload());
document.getElementById("add")?.addEventListener("submit", (event) => {
  event.preventDefault();
  change("add", document.querySelector("input")?.value ?? "");
});
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    if (button.matches(".copy")) copy(button);
    if (button.matches(".withdraw") && confirm(`End the link of ${button.value}, and make a new one?`)) {
      change("withdraw", button.value);
    }
  });
}
for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString();
