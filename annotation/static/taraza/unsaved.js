/** Away from the workbench: goes on sending verdicts, says so, and holds back steps that would leave them out. */

import { outbox } from "./outbox.js";

const notice = document.getElementById("unsaved");
const waiting = (form) => outbox.entries().some(({ query }) => String(query) === form.dataset.needsSaved);

function update() {
  const [entry] = outbox.entries();
  notice.hidden = !entry;
  if (entry) notice.querySelector("a").href = `/queries/${entry.query}/judge/`;
}

outbox.addEventListener("change", update);
outbox.addEventListener("elsewhere", update);
addEventListener("submit", (event) => {
  if (!waiting(event.target)) return;
  event.preventDefault();
  notice.querySelector("a").focus();
});
update();
