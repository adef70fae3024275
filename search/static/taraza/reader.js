/** The reader. It holds only the articles near the reading position, and fetches others as they are needed. */

import { fetchNodes, call } from "./http.js";

const READING_LINE = 60; // pixels below the top of the text; the article there is the current one
const NEAR_EDGE = 600; // pixels of unread text left when more is fetched
const RETRY = 1500;

const position = (section) => Number(section.dataset.position);

export class Reader {
  /** `onMove(reader)` hears of each change of the current article, and of the reader that replaces this one. */
  constructor(root, onMove = () => {}) {
    Object.assign(this, { root, onMove, find: "", matches: null, match: null, placedAt: null });
    this.moves = Promise.resolve();
    this.text = root.querySelector(".text");
    this.contents = root.querySelector(".outline");
    this.status = root.querySelector("output");
    this.input = root.querySelector("input");

    root.addEventListener("click", ({ target }) => {
      const control = target.closest("button[data-read]");
      const section = target.closest("section");
      if (control) this.move(() => this[control.dataset.read](control));
      else if (section) this.setCurrent(section);
    });
    root.querySelector("select").addEventListener("change", ({ target }) => this.chosen(target));
    this.input.addEventListener("keydown", (event) => this.typed(event));
    this.contents.addEventListener("keydown", (event) => this.browse(event));
    this.text.addEventListener("scroll", () => this.scrolled(), { passive: true });
    this.show(this.section(root.dataset.start));
    this.text.focus({ preventScroll: true });
    if (this.text.scrollTop === 0 || this.text.scrollTop < this.current.offsetTop) this.fill(); // It may not scroll yet.
  }

  // The controls, by their data-read.

  async outline(button) {
    if (!this.contents.firstChild) this.contents.replaceChildren(await this.fetch("outline"));
    this.contents.hidden = !this.contents.hidden;
    button.setAttribute("aria-expanded", !this.contents.hidden);
    this.show(this.current);
    if (this.contents.hidden) return this.focus(this.text);
    const here = this.contents.querySelector("[aria-current]");
    here?.scrollIntoView({ block: "center" });
    this.focus(here ?? this.contents.querySelector("button") ?? this.contents);
  }

  async jump(entry) {
    await this.goTo(entry.dataset.to);
    this.focus(this.text);
  }

  translation({ value }) {
    return this.switchTo(value, { article: this.current.dataset.article });
  }

  nextArticle() {
    return this.stepArticle(1);
  }

  previousArticle() {
    return this.stepArticle(-1);
  }

  nextMatch() {
    return this.stepMatch(1);
  }

  previousMatch() {
    return this.stepMatch(-1);
  }

  // Moving about.

  /** Moves are made one after another, so that on a slow line each key counts, from where the last one led. */
  move(action) {
    this.moves = this.moves.then(() => this.root.isConnected && this.attempt(action));
  }

  /** A late reply must not take the focus from someone who is typing: their next keys would be verdicts. */
  focus(element) {
    if (document.activeElement !== this.input) element.focus();
  }

  chosen(select) {
    const { value } = select;
    select.value = this.root.dataset.edition; // It names the text on screen, also if the other never comes.
    this.move(() => this.translation({ value }));
  }

  async showPlace(edition, at) {
    if (String(edition) === this.root.dataset.edition) await this.goTo(at);
    else await this.switchTo(edition, { position: at });
  }

  async stepArticle(step) {
    const at = position(this.current) + step;
    if (at >= 0 && at < Number(this.root.dataset.length)) await this.goTo(at);
  }

  async switchTo(edition, where) {
    const nodes = await fetchNodes(`/editions/${edition}/reader/`, { terms: this.root.dataset.terms, ...where });
    if (!this.root.isConnected) return;
    const root = nodes.firstElementChild;
    const typing = document.activeElement === this.input;
    this.root.replaceWith(root);
    const { input } = new Reader(root, this.onMove);
    input.value = this.input.value;
    if (typing) input.focus();
  }

  async goTo(at, find = this.find) {
    if (find !== this.find || !this.section(at)) {
      this.text.replaceChildren(await this.fetch("around", { position: at, find }));
      if (find !== this.find) Object.assign(this, { find, matches: null });
    }
    this.match = null;
    this.show(this.section(at));
    this.fill();
  }

  section(at) {
    return this.text.querySelector(`section[data-position="${at}"]`);
  }

  show(section, top = section.offsetTop) {
    this.place(top);
    this.setCurrent(section);
  }

  place(top) {
    this.text.scrollTop = top;
    this.placedAt = this.text.scrollTop;
  }

  setCurrent(section) {
    if (!this.root.isConnected) return;
    this.current?.classList.remove("current");
    section.classList.add("current");
    this.current = section;
    this.contents.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.contents.querySelector(`[data-to="${position(section)}"]`)?.setAttribute("aria-current", "true");
    this.onMove(this);
  }

  scrolled() {
    if (this.text.scrollTop === this.placedAt) return; // Our own move, not the person's.
    this.placedAt = this.match = null;
    const line = this.text.scrollTop + READING_LINE;
    const sections = [...this.text.children];
    const reading = sections.find((section) => section.offsetTop + section.offsetHeight > line) ?? sections.at(-1);
    if (reading !== this.current) this.setCurrent(reading);
    this.fill();
  }

  async fill() {
    if (this.filling) return;
    this.filling = true;
    // At the edge nothing scrolls any more, so no event would ask again.
    while (!(await this.attempt(() => this.extend()))) await new Promise((resolve) => setTimeout(resolve, RETRY));
    this.filling = false;
  }

  async extend() {
    const { text } = this;
    while (this.root.isConnected) {
      const [first, last] = [text.firstElementChild, text.lastElementChild];
      const below = last.offsetTop + last.offsetHeight - text.scrollTop - text.clientHeight;
      if (below < NEAR_EDGE && position(last) + 1 < Number(this.root.dataset.length)) {
        const nodes = await this.fetch("onward", { position: position(last) + 1 });
        if (last === text.lastElementChild) text.append(nodes);
      } else if (text.scrollTop < NEAR_EDGE && position(first) > 0) {
        const nodes = await this.fetch("before", { position: position(first) });
        if (first !== text.firstElementChild) continue;
        const fromFirst = text.scrollTop - first.offsetTop;
        text.prepend(nodes);
        this.place(first.offsetTop + fromFirst);
      } else return;
    }
  }

  browse(event) {
    const entries = [...this.contents.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    entries[entries.indexOf(document.activeElement) + step]?.focus();
  }

  // Matches: the query's word forms or, once something is typed, that text.

  typed(event) {
    if (event.key === "Escape") {
      event.preventDefault(); // Or the browser would empty the field.
      this.text.focus();
    }
    if (event.key !== "Enter") return;
    const find = this.input.value.trim();
    this.move(async () => {
      if (find !== this.find) await this.goTo(position(this.current), find);
      await this.stepMatch(event.shiftKey ? -1 : 1);
    });
  }

  async stepMatch(step) {
    if (!this.matches) {
      const { matches } = await (await call(this.url("matches"), this.marking())).json();
      this.matches = matches.flatMap(([at, count]) => Array.from({ length: count }, (_, nth) => ({ at, nth })));
    }
    const total = this.matches.length;
    if (!total) {
      this.status.value = this.status.dataset.none;
      return;
    }
    const match = (((this.match ?? this.matchesAbove() - (step > 0)) + step) + total) % total;
    const { at, nth } = this.matches[match];
    await this.goTo(at);
    const mark = this.current.querySelectorAll("mark")[nth];
    if (!mark) return; // The reader has left the page.
    this.text.querySelector("mark.active")?.classList.remove("active");
    mark.classList.add("active");
    this.show(this.current, Math.max(this.current.offsetTop, mark.offsetTop - this.text.clientHeight / 3));
    this.match = match;
    this.status.value = `${match + 1} / ${total}`;
  }

  matchesAbove() {
    const passed = [...this.current.querySelectorAll("mark")].filter((mark) => mark.offsetTop < this.text.scrollTop);
    return this.matches.filter(({ at }) => at < position(this.current)).length + passed.length;
  }

  // The server.

  url(part) {
    return `/editions/${this.root.dataset.edition}/${part}/`;
  }

  marking() {
    return { terms: this.root.dataset.terms, find: this.find };
  }

  async fetch(part, fields) {
    const nodes = await fetchNodes(this.url(part), { ...this.marking(), ...fields });
    if (this.status.value === this.status.dataset.offline) this.status.value = "";
    return nodes;
  }

  /** Resolves to whether it went through. */
  async attempt(action) {
    try {
      await action();
      return true;
    } catch (error) {
      this.status.value = this.status.dataset.offline;
      console.warn(error);
      return false;
    }
  }
}
