/** Shortcuts. Each presses the visible control whose data-key names the physical key. */

const TYPING = "input, textarea, select, [contenteditable]";

function keyName(event) {
  if (event.key === "?" || (event.shiftKey && event.code === "Slash")) return "?";
  if (event.shiftKey) return null;
  if (event.code === "NumpadEnter") return "Enter";
  // Without Num Lock the number pad scrolls, and must not judge.
  return /^Numpad\d/.test(event.code) && !/\d/.test(event.key) ? null : event.code;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.target.closest?.(TYPING)) return;
  if (document.querySelector("dialog[open]")) return; // The focus may be outside it.
  const name = keyName(event);
  if (!name || (name === "Enter" && event.target.closest?.("a, button, summary"))) return;
  const control = document.querySelector(`[data-key~="${name}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else if (!event.repeat || name.startsWith("Arrow")) control.click(); // A held key must not judge unread acts.
});
