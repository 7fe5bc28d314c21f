// One job runs at a time, and only the newest waits behind it.
// Once an outdated job has run for PATIENCE_MS, a second worker starts, and the first to be free stays.

import { PATIENCE_MS, startWorker } from "./worker-link.js";

export class Jobs {
  #worker = null;
  #rival = null;
  #running = null;
  #waiting = null;
  #limit;
  #onProgress;

  constructor(seconds, onProgress) {
    this.#limit = seconds * 1000;
    this.#onProgress = onProgress;
  }

  get isLoading() {
    return !this.#worker?.isReady;
  }

  // Gives {reply}, or {stopped} with the reason: "outdated", "cancelled", "overdue" or "failed".
  run(request) {
    this.#waiting?.finish({ stopped: "outdated" });
    return new Promise((finish) => {
      this.#waiting = { request, finish };
      this.#advance();
    });
  }

  cancel(stopped = "cancelled") {
    this.#waiting?.finish({ stopped });
    this.#waiting = null;
    if (this.#running) this.#replace(stopped);
  }

  #start() {
    const worker = startWorker((share) => worker === this.#worker && this.#onProgress(share));
    worker.ready.then(
      () => {
        worker.isReady = true;
        if (worker === this.#rival) this.#replace("outdated");
        this.#advance();
      },
      () => {
        worker.stop();
        if (worker === this.#rival) this.#rival = null;
        if (worker !== this.#worker) return;
        this.#worker = null;
        this.cancel("failed");
      },
    );
    return worker;
  }

  #replace(stopped) {
    this.#worker.stop();
    [this.#worker, this.#rival] = [this.#rival, null];
    this.#end({ stopped });
  }

  #end(outcome) {
    clearTimeout(this.#running.deadline);
    clearTimeout(this.#running.patience);
    this.#running.finish(outcome);
    this.#running = null;
    this.#advance();
  }

  #advance() {
    this.#worker ??= this.#start();
    if (!this.#waiting || !this.#worker.isReady) return;
    if (this.#running) {
      const left = this.#running.since + PATIENCE_MS - performance.now();
      this.#running.patience ??= setTimeout(() => (this.#rival = this.#start()), left);
      return;
    }
    const job = { ...this.#waiting, since: performance.now() };
    [this.#running, this.#waiting] = [job, null];
    job.deadline = setTimeout(() => this.#replace("overdue"), this.#limit);
    this.#worker.ask(job.request).then(
      (reply) => {
        if (job !== this.#running) return;
        this.#rival?.stop();
        this.#rival = null;
        this.#end({ reply });
      },
      () => job === this.#running && this.#replace("failed"),
    );
  }
}
