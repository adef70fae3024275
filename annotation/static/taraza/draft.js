/** Runs the entry checks while a query is typed. */

import { fetchNodes } from "./http.js";

const PAUSE = 400;
const form = document.querySelector("form[data-check]");
let timer;
let turn = 0;

async function check() {
  const mine = ++turn;
  const findings = await fetchNodes(form.dataset.check, new FormData(form)).catch(() => null);
  // If this fails nothing is lost, because saving runs the same checks.
  if (findings && mine === turn) document.getElementById("findings").replaceChildren(findings);
}

form?.addEventListener("input", ({ target }) => {
  if (target.name !== "wording" && target.name !== "need") return;
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE);
});
