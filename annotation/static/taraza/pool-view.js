/** Draws the workbench's list, standing verdicts, saving state and conflicts. It holds no state of its own. */

const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const SIGNS = { relevant: "✓", not_relevant: "✕", unsure: "?", "": "" };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function sign(opinion, whose) {
  const made = element("span", `sign ${opinion.verdict}${opinion.confirmed && !opinion.unsaved ? "" : " pending"}`);
  made.append(SIGNS[opinion.verdict]);
  made.title = `${whose}: ${describe(opinion)}`;
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", made.title);
  return made;
}

function describe({ verdict, reason, confirmed, unsaved }) {
  const state = unsaved ? words.unsaved : verdict && confirmed === false && words.unconfirmed;
  return [words[verdict], reason && words[reason], state].filter(Boolean).join(" · ");
}

const otherRole = (pool) => words[pool.role === "owner" ? "reviewer" : "owner"];

/** `rows` are the pool's items, each with the person's latest `opinion`, saved or not. */
export function drawList(pool, rows, current) {
  const list = byId("candidates");
  if (list.dataset.ids !== rows.map(({ id }) => id).join()) {
    list.dataset.ids = rows.map(({ id }) => id).join();
    list.replaceChildren(...rows.map(() => element("li", "")));
  }
  rows.forEach((row, index) => {
    const line = list.children[index];
    const look = JSON.stringify([row.opinion, row.theirs, row.disputed, row.required, row.id === current]);
    if (line.look === look) return;
    line.look = look;
    const button = element("button", row.disputed ? "disputed" : "", element("span", "grow", row.title || row.code));
    Object.assign(button, { value: row.id, title: row.title, tabIndex: row.id === current || !index ? 0 : -1 });
    if (row.required || row.opinion.verdict) button.append(sign(row.opinion, words.you));
    if (row.theirs) button.insertBefore(sign(row.theirs, otherRole(pool)), button.firstChild);
    line.replaceChildren(button);
    if (row.id !== current) return;
    button.setAttribute("aria-current", "true");
    requestAnimationFrame(() => button.scrollIntoView({ block: "nearest" }));
  });
  const required = rows.filter((row) => row.required);
  const done = required.filter(({ opinion }) => opinion.confirmed).length;
  byId("tally").textContent = required.length ? `${done} / ${required.length}` : rows.length;
  Object.assign(byId("done"), { max: required.length || 1, value: done, hidden: !required.length });
  byId("search-failed").hidden = !pool.failed;
}

export function drawStanding(pool, row) {
  const held = [[otherRole(pool), row?.theirs], [words.you, row?.opinion]].filter(([, opinion]) => opinion?.verdict);
  const parts = held.map(([whose, opinion]) => {
    const pending = opinion.unsaved || !opinion.confirmed ? " pending" : "";
    return element("span", "", `${whose}: `, element("span", `chip ${opinion.verdict}${pending}`, describe(opinion)));
  });
  if (row?.disputed) parts.push(element("span", "chip disputed", words.disputed));
  const cited = row?.theirs?.evidence ?? row?.opinion.evidence;
  if (cited) {
    const button = element("button", "small", element("kbd", "", "V"), `${words.evidence} ${cited.article}`);
    Object.assign(button.dataset, { key: "KeyV", edition: cited.edition, at: cited.position });
    parts.push(button);
  }
  const standing = byId("standing");
  const fresh = element("div", "", ...parts);
  if (standing.innerHTML !== fresh.innerHTML) standing.replaceChildren(...parts);
}

export function drawSaving(entries, trouble) {
  const saving = byId("saving");
  const sending = entries.some(({ conflict }) => !conflict);
  const state = sending ? trouble || "sending" : entries.length ? "conflict" : "saved";
  saving.className = state;
  saving.textContent = saving.dataset[state] + (entries.length ? `: ${entries.length}` : "");
}

export function drawConflicts(pool, entries, resolve) {
  const conflicts = entries.filter(({ conflict }) => conflict);
  const box = byId("conflicts");
  const stored = (entry) => pool.items.find(({ id }) => id === entry.candidate);
  const look = JSON.stringify(conflicts.map((entry) => [entry.key, stored(entry)?.mine]));
  if (box.look === look) return;
  box.look = look;
  box.replaceChildren(
    ...conflicts.map((entry) => {
      const note = byId("conflict").content.firstElementChild.cloneNode(true);
      const item = stored(entry) ?? { code: "?", mine: { verdict: "" } }; // Lost with a replaced store.
      const fill = (slot, text) => (note.querySelector(`[data-slot=${slot}]`).textContent = text);
      fill("mine", `${item.title || item.code} — ${describe({ ...entry.opinion, confirmed: true })}`);
      fill("why", entry.conflict.problems.join(" "));
      fill("stored", describe(item.mine));
      // After a change of need the person must see the new one before they insist.
      const stale = entry.conflict.revision > pool.revision;
      note.querySelector("[data-resolve=reload]").hidden = !stale;
      note.querySelector("[data-resolve=resend]").hidden = stale || entry.conflict.final || !pool.editable || !item.id;
      for (const button of note.querySelectorAll("button")) {
        button.addEventListener("click", () => resolve(entry, button.dataset.resolve === "resend"));
      }
      return note;
    }),
  );
}
