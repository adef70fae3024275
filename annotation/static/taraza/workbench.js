/** The judging screen: which candidate is shown, and what each key does. */

import "./keys.js";
import { Cards } from "./cards.js";
import { call, LoggedOut } from "./http.js";
import { outbox } from "./outbox.js";
import { drawConflicts, drawList, drawSaving, drawStanding } from "./pool-view.js";
import { Reader } from "./reader.js";

const AHEAD = 8; // candidates kept loaded
const POLL = 200;

const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const pool = JSON.parse(byId("state").textContent);
const undoable = [];
// By candidate: the verdict that stood when it came on screen, or was last given here. A new verdict builds on
// that, so one that another tab has given since is a conflict and is never overwritten unseen.
const footing = new Map();
let current = null; // the id of the candidate that is shown, or being fetched
let reader = null;
let loggedOut = false;
let leaving = false;

const cards = new Cards((id, error) => {
  loggedOut = error instanceof LoggedOut;
  if (id === current && !error && !onScreen()) show(id);
  else draw();
});

const onScreen = () => stage.querySelector("[data-candidate]");
const unsent = () => outbox.entries().filter(({ query }) => query === pool.query);
const waits = (row) => row.required && !row.opinion.confirmed;

/** The pool's items, each with the person's latest opinion, which may not be stored yet. */
function rows() {
  const sending = new Map(unsent().filter(({ conflict }) => !conflict).map((entry) => [entry.candidate, entry]));
  return pool.items.map((item) => {
    const entry = sending.get(item.id);
    const opinion = entry ? { ...entry.opinion, confirmed: Boolean(entry.opinion.verdict), unsaved: true } : item.mine;
    return { ...item, opinion, entry };
  });
}

const rowOf = (id) => rows().find((row) => row.id === id);

/** The other candidates, from the one after `id` round to the one before it. */
function following(id) {
  const all = rows();
  const index = all.findIndex((row) => row.id === id);
  return [...all.slice(index + 1), ...all.slice(0, Math.max(index, 0))];
}

function draw() {
  const [all, entries] = [rows(), unsent()];
  drawList(pool, all, current);
  drawStanding(pool, all.find(({ id }) => id === current));
  drawSaving(entries, outbox.trouble);
  drawConflicts(pool, entries, resolve);
  byId("logged-out").hidden = !loggedOut && outbox.trouble !== "login";
  for (const button of document.querySelectorAll("[data-verdict]")) {
    button.disabled = !onScreen() || (button.id === "cite" && !reader);
  }
  if (pool.editable) byId("undo").disabled = !undoable.length;
  if (leaving && !entries.length) location.assign(byId("leave").href);
  leaving &&= entries.length > 0 && !outbox.trouble && !entries.some(({ conflict }) => conflict);
}

function show(id) {
  current = id;
  reader = null;
  const row = rowOf(id);
  if (row) footing.set(id, { seen: row.mine.revision, after: row.entry?.key });
  const card = cards.get(id);
  const why = id ? "loading" : pool.searching ? "searching" : pool.items.length ? "done" : "empty";
  stage.replaceChildren(card ?? byId(`notice-${why}`).content.cloneNode(true));
  const text = stage.querySelector(".reader");
  if (text) new Reader(text, moved);
  else stage.querySelector(".notice").focus();
  draw();
  loadAhead();
}

function loadAhead() {
  const later = following(current);
  const likely = [...later.filter(waits).slice(0, AHEAD), ...later.slice(0, 2), ...later.slice(-1)];
  cards.want([current, ...likely.map((row) => row.id)].filter(Boolean));
}

function moved(now) {
  reader = now;
  const label = document.querySelector("#cite span");
  const { article } = now.current.dataset;
  if (label) label.textContent = article ? `${label.dataset.article} ${article}` : label.dataset.passage;
}

/** Returns whether the browser took it into safe keeping. */
function give(candidate, { verdict, reason, evidence }) {
  const { query, revision } = pool;
  const stood = footing.get(candidate);
  try {
    stood.after = outbox.add({ query, revision, candidate, opinion: { verdict, reason, evidence }, ...stood });
  } catch {
    byId("no-storage").hidden = false;
    return false;
  }
  byId("no-storage").hidden = true;
  for (const entry of unsent()) if (entry.conflict && entry.candidate === candidate) outbox.discard(entry);
  return true;
}

function judge({ id, dataset: { verdict, reason = "" } }, { detail: clicks }) {
  if (clicks > 1) return; // A double click must not judge the next act too.
  const { opinion } = rowOf(current);
  const kept = verdict === opinion.verdict ? opinion : {}; // Confirming keeps the grounds.
  const evidence = id === "cite" ? citation() : (kept.evidence ?? null);
  if (!give(current, { verdict, reason: reason || (kept.reason ?? ""), evidence })) return;
  undoable.push({ id: current, opinion });
  if (location.search) history.replaceState(null, "", location.pathname); // A reload resumes from here on.
  show(following(current).find(waits)?.id ?? null);
}

function citation() {
  const { fragment, position, article } = reader.current.dataset;
  return { id: Number(fragment), edition: Number(reader.root.dataset.edition), position: Number(position), article };
}

function undo() {
  const { id, opinion } = undoable.at(-1);
  // Putting back a verdict that was not confirmed would confirm it.
  const earlier = opinion.confirmed ? opinion : { verdict: "", reason: "", evidence: null };
  if (!give(id, earlier)) return;
  undoable.pop();
  show(id);
}

function resolve(entry, insist) {
  show(rowOf(entry.candidate)?.id ?? current);
  if (insist) give(entry.candidate, entry.opinion);
  else outbox.discard(entry);
}

/** Takes in the candidates that running searches find. The rest stays as loaded, like the need on the screen. */
async function followSearches(pause) {
  const fresh = await call(`/queries/${pool.query}/pool/`).then((response) => response.json()).catch(() => null);
  if (fresh && (fresh.items.length > pool.items.length || !fresh.searching)) {
    const items = fresh.items.map((item) => pool.items.find(({ id }) => id === item.id) ?? item);
    Object.assign(pool, { items, searching: fresh.searching, failed: fresh.failed });
    if (!current) show(rows().find(waits)?.id ?? null);
    draw();
    loadAhead();
  }
  if (pool.searching) setTimeout(followSearches, pause, Math.min(pause * 1.3, 3000));
}

outbox.addEventListener("change", draw);
outbox.addEventListener("answered", ({ detail: { key, candidate, mine, seen } }) => {
  const item = pool.items.find(({ id }) => id === candidate);
  if (item && mine?.revision >= item.mine.revision) item.mine = mine;
  if (footing.get(candidate)?.after === key) footing.set(candidate, { seen });
  draw();
});

const actions = {
  "[data-verdict]": judge,
  "#undo": undo,
  "#next": () => show(following(current)[0]?.id ?? current),
  "#previous": () => show(following(current).at(-1)?.id ?? current),
  "#candidates button": ({ value }) => show(Number(value)),
  "#standing button": ({ dataset }) => reader?.move(() => reader.showPlace(dataset.edition, dataset.at)),
  "#open-help": () => byId("help").showModal(),
  "#leave, .notice .primary": (link, event) => {
    // The query's page must show every verdict, so wait for those that are on their way.
    if (unsent().some(({ conflict }) => !conflict) && !outbox.trouble) {
      event.preventDefault();
      leaving = true;
    }
  },
};
addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(actions)) {
    const control = event.target.closest(selector);
    if (!control) continue;
    leaving = false; // Whoever goes on working has changed their mind.
    return act(control, event);
  }
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const first = onScreen();
if (first) cards.keep(first);
const offered = rowOf(Number(first?.dataset.id));
// The server chose without knowing of the verdicts from before a reload that are still on their way.
const resumed = rows().find(waits) ?? (offered?.entry ? null : offered);
show((location.search ? offered : resumed)?.id ?? null);
if (pool.searching) followSearches(POLL);
