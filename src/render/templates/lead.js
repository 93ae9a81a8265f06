// The lead's page. It is refreshed only when asked, since each refresh may read all the inputs again.

/**
 * @param {string} name
 * @returns {Promise<void>}
 */
async function withdraw(name) {
  if (!confirm(`End the link of ${name}, and make a new one?`)) return;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(name) };
  const response = await fetch("withdraw", request).catch(() => null);
  const problem = document.getElementById("problem");
  if (response?.ok) location.reload();
  else if (problem) problem.textContent = response ? await response.text() : "Not withdrawn: quis did not answer.";
}

document.getElementById("refresh")?.addEventListener("click", () => location.reload());
for (const button of document.querySelectorAll("button")) {
  if (button.value) button.addEventListener("click", () => withdraw(button.value));
}
