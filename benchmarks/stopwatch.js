/**
 * Times a page from inside, the same way for each product.
 *
 * `painted(test)` resolves once the first frame in which `test()` holds has been rendered. A message posted in an
 * animation frame arrives only after that frame's style, layout and paint.
 */

window.stopwatch = {
  input: 0, // the timestamp of the last key or click, and until then of the navigation

  painted(test) {
    return new Promise((resolve) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve({ ms: performance.now() - this.input, at: Date.now() });
      const look = () => (test() ? channel.port2.postMessage(null) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  },

  /** Start looking now; `stopwatch.result` gives the time later. */
  watch(test) {
    const gaveUp = new Promise((_, reject) => setTimeout(reject, 60_000, new Error(`Never true: ${test}`)));
    this.result = Promise.race([this.painted(test), gaveUp]);
  },
};

for (const name of ["keydown", "pointerdown"]) {
  addEventListener(name, (event) => (stopwatch.input = event.timeStamp), true);
}
