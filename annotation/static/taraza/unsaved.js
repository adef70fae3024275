/** Away from the workbench: goes on sending verdicts, says so, and holds back steps that would leave them out. */

import { outbox } from "./outbox.js";

const notice = document.getElementById("unsaved");
const link = notice.querySelector("a");

function point(entry) {
  notice.hidden = !entry;
  if (entry) link.href = `/queries/${entry.query}/judge/`;
}

const update = () => point(outbox.entries()[0]);

outbox.addEventListener("change", update);
addEventListener("submit", (event) => {
  const waiting = outbox.entries().find(({ query }) => String(query) === event.target.dataset.needsSaved);
  if (!waiting) return;
  event.preventDefault();
  point(waiting);
  link.focus();
}, true); // Early, so that page.js does not take a form that was held back for one that was sent.
update();
