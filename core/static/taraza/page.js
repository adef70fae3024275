/** Small behaviours of ordinary pages, each asked for by a data attribute. */

import { csrfToken, fetchNodes } from "./http.js";

const FIELDS = "input[type=text], textarea";

// A form that was open across a new login would be refused, and what was typed in it lost.
const tokenOnLoad = csrfToken();
addEventListener("submit", ({ target }) => {
  const sent = target.elements.csrfmiddlewaretoken;
  if (sent && csrfToken() !== tokenOnLoad) sent.value = csrfToken();
}, true);

// A double click would send a form twice. The second has no effect, but its reply may be a conflict.
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - (sentAt.get(event.target) ?? -Infinity) < 1000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});

// data-letter: types a Kyrgyz letter into the field that was last in use.
let field = null;
addEventListener("focusin", ({ target }) => {
  if (target.matches?.(FIELDS)) field = target;
});
addEventListener("click", ({ target }) => {
  const letter = target.closest("[data-letter]")?.dataset.letter;
  if (!letter) return;
  if (!field?.isConnected) field = target.closest(".card").querySelector(FIELDS);
  field.setRangeText(letter, field.selectionStart, field.selectionEnd, "end");
  field.focus();
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

// data-tick-all: sets every checkbox in its data-group.
addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.closest("[data-group]").querySelectorAll("[type=checkbox]")) box.checked = target.checked;
});

// data-refresh: follows a running job by fetching the element again, but never takes away what is being typed.
async function follow(element, pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  const page = await fetchNodes(element.dataset.address ?? location.href).catch(() => null);
  const fresh = page?.getElementById(element.id);
  const typed = [...element.querySelectorAll(FIELDS)].some((input) => input.value !== input.defaultValue);
  if (fresh && !typed) {
    const focusWasFree = document.activeElement === document.body || element.contains(document.activeElement);
    element.replaceWith(fresh);
    element = fresh;
    if (focusWasFree) fresh.querySelector("[autofocus]")?.focus();
  }
  if (element.hasAttribute("data-refresh")) follow(element, Math.min(pause * 1.5, 2000));
}
for (const element of document.querySelectorAll("[data-refresh]")) follow(element, 150);
