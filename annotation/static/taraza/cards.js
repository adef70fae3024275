/** Candidates' documents, fetched ahead so that the next one is there before its key is pressed. */

import { fetchNodes } from "./http.js";

const AT_ONCE = 3; // of a browser's six connections, so that verdicts are not held up
const RETRY = 1500;

export class Cards {
  #loaded = new Map();
  #loading = new Set();
  #wanted = [];

  /** `onLoad(id, error)` hears of each card that arrives or fails. */
  constructor(onLoad) {
    this.onLoad = onLoad;
  }

  keep(card) {
    this.#loaded.set(Number(card.dataset.id), card);
  }

  /** A fresh copy, or nothing if it has not arrived. */
  get(id) {
    const card = this.#loaded.get(id);
    return card && document.importNode(card, true);
  }

  /** These, most urgent first, in place of whatever was wanted before. */
  want(ids) {
    this.#wanted = [...new Set(ids)];
    this.#fill();
  }

  #fill() {
    const missing = this.#wanted.filter((id) => !this.#loaded.has(id) && !this.#loading.has(id));
    for (const id of missing.slice(0, AT_ONCE - this.#loading.size)) this.#load(id);
  }

  async #load(id) {
    this.#loading.add(id);
    try {
      this.keep((await fetchNodes(`/candidates/${id}/`)).firstElementChild);
      this.onLoad(id);
    } catch (error) {
      this.onLoad(id, error);
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
    this.#loading.delete(id);
    this.#fill();
  }
}
