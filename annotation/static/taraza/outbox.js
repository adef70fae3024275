/**
 * Verdicts on their way to the server.
 *
 * Each is written to localStorage before the screen moves on, and leaves only when the server has confirmed it
 * or the person has dropped it. Any open page sends them, oldest first. The server ignores a repeat, so it does
 * no harm if two tabs send one verdict, or if a reply is lost.
 */

import { call, LoggedOut } from "./http.js";

// Ids repeat between stores, and one address may serve the demo first and a real store later.
const { user, joined } = document.body.dataset;
const PREFIX = `taraza.verdict.${user}-${joined}.`;
const LONGEST_PAUSE = 5000;

class Outbox extends EventTarget {
  /** Why nothing is getting through: "", "offline" or "login". */
  trouble = "";
  #sending = false;
  #timer;
  #pause = 250;
  #tabs = new BroadcastChannel(PREFIX);

  constructor() {
    super();
    for (const event of ["online", "focus", "pageshow"]) addEventListener(event, () => this.#send());
    addEventListener("storage", ({ key }) => {
      if (!key?.startsWith(PREFIX)) return;
      this.#announce("change");
      this.#later(LONGEST_PAUSE); // In case the tab that wrote it is closed.
    });
    this.#tabs.onmessage = ({ data }) => this.#announce("answered", data);
    this.#later(0);
  }

  entries() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return keys.sort().map((key) => this.#read(key)).filter(Boolean);
    } catch {
      return []; // Storage is switched off. Reading still works, and `add` will say no.
    }
  }

  /**
   * `seen` is the stored verdict's revision as the person saw it. `after` is the key of a verdict on the candidate
   * that they saw waiting: once that is stored, this one builds on it. Returns this one's key.
   */
  add({ query, revision, candidate, opinion, seen, after }) {
    const last = Number(this.entries().at(-1)?.key.slice(PREFIX.length).split(".")[0] ?? 0);
    const key = `${PREFIX}${Math.max(Date.now(), last + 1)}.${Math.random().toString(36).slice(2)}`;
    this.#write({ key, query, revision, candidate, opinion, seen, after });
    this.#announce("change");
    this.#later(0);
    return key;
  }

  discard(entry) {
    localStorage.removeItem(entry.key);
    this.#announce("change");
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      for (let entry; (entry = this.entries().find(({ conflict }) => !conflict)); ) {
        await this.#deliver(entry);
        this.trouble = "";
        this.#pause = 250;
        this.#announce("change");
      }
      this.trouble = "";
    } catch (error) {
      this.trouble = error instanceof LoggedOut ? "login" : "offline";
      this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE);
      this.#later(this.#pause);
    }
    this.#sending = false;
    this.#announce("change");
  }

  async #deliver(entry) {
    const { verdict, reason, evidence } = entry.opinion;
    const fields = { user, revision: entry.revision, seen: entry.seen, verdict, reason, evidence: evidence?.id ?? "" };
    const response = await call(`/candidates/${entry.candidate}/verdict/`, fields);
    const { mine, problems, revision } = await response.json();
    // `seen` is now what a verdict that builds on this one has seen.
    const answer = { key: entry.key, candidate: entry.candidate, mine, seen: response.ok ? mine.revision : entry.seen };
    this.#tabs.postMessage(answer);
    if (this.#read(entry.key)) {
      // Otherwise another tab has dealt with it meanwhile.
      const follower = this.entries().find(({ after }) => after === entry.key);
      if (follower) this.#write({ ...follower, seen: answer.seen });
      if (follower || response.ok) localStorage.removeItem(entry.key);
      else this.#write({ ...entry, conflict: { problems, revision, final: response.status !== 409 } });
    }
    this.#announce("answered", answer);
  }

  #later(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), pause);
  }

  #read(key) {
    return JSON.parse(localStorage.getItem(key));
  }

  #write(entry) {
    localStorage.setItem(entry.key, JSON.stringify(entry));
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const outbox = new Outbox();
