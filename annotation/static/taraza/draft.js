/** Runs the entry checks while a query is typed. */

import { fetchNodes } from "./http.js";

const PAUSE = 400;
const form = document.querySelector("form[data-check]");
const box = document.getElementById("findings");
let timer;
let turn = 0;

async function check() {
  const mine = ++turn;
  const findings = await fetchNodes(form.dataset.check, new FormData(form)).catch(() => null);
  // If this fails nothing is lost, because saving runs the same checks.
  if (findings && mine === turn) replace(findings);
}

/** A warning may have been reached or answered while the check was on its way. */
function replace(findings) {
  const earlier = new Map([...box.querySelectorAll("input")].map((input) => [input.value, input]));
  const focused = document.activeElement;
  box.replaceChildren(findings);
  for (const input of box.querySelectorAll("input")) {
    const same = earlier.get(input.value);
    if (same?.type === "checkbox") input.checked = same.checked;
    if (same === focused) input.focus();
  }
}

form?.addEventListener("input", ({ target }) => {
  if (target.name !== "wording" && target.name !== "need") return;
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE);
});
