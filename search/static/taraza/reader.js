/** The reader. It holds only the articles near the reading position, and fetches others as they are needed. */

import { fetchNodes, call } from "./http.js";

const READING_LINE = 60; // pixels below the top of the text; the article there is the current one
const NEAR_EDGE = 600; // pixels of unread text left when more is fetched

const position = (section) => Number(section.dataset.position);

export class Reader {
  /** `onMove(reader)` hears of each change of the current article, and of the reader that replaces this one. */
  constructor(root, onMove = () => {}) {
    Object.assign(this, { root, onMove, find: "", matches: null, match: null, placedAt: null, turn: 0 });
    this.text = root.querySelector(".text");
    this.contents = root.querySelector(".outline");
    this.status = root.querySelector("output");
    this.input = root.querySelector("input");

    root.addEventListener("click", ({ target }) => {
      const control = target.closest("button[data-read]");
      const section = target.closest("section");
      if (control) this.attempt(() => this[control.dataset.read](control));
      else if (section) this.setCurrent(section);
    });
    root.querySelector("select").addEventListener("change", ({ target }) => this.attempt(() => this.translation(target)));
    this.input.addEventListener("keydown", (event) => this.attempt(() => this.typed(event)));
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
    if (this.contents.hidden) return this.text.focus();
    const here = this.contents.querySelector("[aria-current]");
    here?.scrollIntoView({ block: "center" });
    (here ?? this.contents.querySelector("button") ?? this.contents).focus();
  }

  async jump(entry) {
    await this.goTo(entry.dataset.to);
    this.text.focus();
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

  async showPlace(edition, at) {
    if (String(edition) === this.root.dataset.edition) await this.goTo(at);
    else await this.switchTo(edition, { position: at });
  }

  async stepArticle(step) {
    const at = position(this.current) + step;
    this.match = null;
    if (at >= 0 && at < Number(this.root.dataset.length)) await this.goTo(at);
  }

  async switchTo(edition, where) {
    const nodes = await fetchNodes(`/editions/${edition}/reader/`, { terms: this.root.dataset.terms, ...where });
    if (!this.root.isConnected) return;
    const root = nodes.firstElementChild;
    this.root.replaceWith(root);
    new Reader(root, this.onMove);
  }

  /** Resolves to the section, or to nothing if a later move overtook this one. */
  async goTo(at, reload = false) {
    const turn = ++this.turn;
    if (reload || !this.section(at)) {
      const nodes = await this.fetch("around", { position: at });
      if (turn !== this.turn) return null;
      this.text.replaceChildren(nodes);
    }
    this.show(this.section(at));
    this.fill();
    return this.current;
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

  fill() {
    this.extending ??= this.attempt(() => this.extend()).finally(() => (this.extending = null));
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
        if (first !== text.firstElementChild) return;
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

  async typed(event) {
    if (event.key === "Escape") {
      event.preventDefault(); // Or the browser would empty the field.
      this.text.focus();
    }
    if (event.key !== "Enter") return;
    if (this.input.value.trim() !== this.find) {
      Object.assign(this, { find: this.input.value.trim(), matches: null, match: null });
      await this.goTo(position(this.current), true);
    }
    await this.stepMatch(event.shiftKey ? -1 : 1);
  }

  async stepMatch(step) {
    const { find } = this;
    if (!this.matches) {
      const { matches } = await (await call(this.url("matches"), this.marking())).json();
      if (find !== this.find) return;
      this.matches = matches.flatMap(([at, count]) => Array.from({ length: count }, (_, nth) => ({ at, nth })));
    }
    const total = this.matches.length;
    this.status.value = total ? "" : this.status.dataset.none;
    if (!total) return;
    const match = (((this.match ?? this.matchesAbove() - (step > 0)) + step) + total) % total;
    this.match = match;
    const { at, nth } = this.matches[match];
    const mark = (await this.goTo(at))?.querySelectorAll("mark")[nth];
    if (!mark) return;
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

  fetch(part, fields) {
    return fetchNodes(this.url(part), { ...this.marking(), ...fields });
  }

  async attempt(action) {
    try {
      await action();
    } catch (error) {
      this.status.value = this.status.dataset.offline;
      console.warn(error);
    }
  }
}
