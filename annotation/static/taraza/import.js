/** Fetches an import's preview in place. The server keeps no file, so the form must keep those chosen. */

const form = document.getElementById("import");
const button = document.getElementById("show-preview");
const preview = document.getElementById("preview");
const unsent = document.getElementById("unsent");
let turn = 0;

// The button that imports is part of the preview, and must not outlive the choices that were previewed.
form.addEventListener("input", () => {
  turn++;
  preview.replaceChildren();
});

form.addEventListener("submit", async (event) => {
  if (event.submitter !== button) return;
  event.preventDefault();
  const mine = ++turn;
  const page = document.createElement("template");
  button.disabled = true;
  page.innerHTML = await fetch(form.action, { method: "POST", body: new FormData(form) })
    .then((response) => response.text())
    .catch(() => "");
  button.disabled = false;
  if (mine !== turn) return;
  const fresh = page.content.getElementById(preview.id);
  unsent.hidden = Boolean(fresh);
  preview.replaceChildren(...(fresh?.childNodes ?? []));
  if (fresh) preview.focus();
});
