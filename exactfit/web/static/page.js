// What the user does becomes a request, and the reply goes on the page.

import { closeMenus, fill, form, movedInTable, rebuild, reveal, setStatus, show, shownValues, touch, values } from "./form.js";
import { Jobs } from "./jobs.js";
import { fromBase64, fromFragment, toBase64, toFragment } from "./link.js";

const MOST_BYTES = Number(form.dataset.mostBytes);
const LONGEST_LINK = 500_000;
const TYPING_MS = 10;
const QUIET_MS = 400; // a shorter wait is not shown
const LONGEST_PRESS_MS = 600;
const NOTICE_MS = 2500;
const SAVING_MS = 350; // Safari allows only so many changes of the address

const jobs = new Jobs(Number(form.dataset.mostSeconds), (share) => (form.querySelector("progress").value = share));
const result = () => document.getElementById("result");
let changes = []; // to the table, until a reply has written them into the fields
let newest = 0;
let released; // a part that is redrawn under a pressed button would lose the click
const status = { job: null, notice: null };
const timers = {};

function later(name, milliseconds, work) {
  clearTimeout(timers[name]);
  timers[name] = work && setTimeout(work, milliseconds);
}

// A notice covers the state of the job for a while, and outlasts it.
function report(news) {
  Object.assign(status, news);
  setStatus(status.notice ?? status.job);
}

function notice(name, milliseconds = NOTICE_MS) {
  report({ notice: name });
  later("notice", milliseconds, () => report({ notice: null }));
}

function waitShown() {
  result().ariaBusy = true;
  report({ job: jobs.isLoading ? "loading" : "working" });
  later("status", QUIET_MS, waitShown);
}

// Gives the reply's file, if one was asked for.
async function update(download) {
  const number = ++newest;
  const request = JSON.stringify({ form: shownValues(), changes, download });
  later("typing");
  later("status", jobs.isLoading ? 0 : QUIET_MS, waitShown);
  const { reply, stopped } = new Blob([request]).size > MOST_BYTES ? { stopped: "too-large" } : await jobs.run(request);
  await released;
  if (number !== newest) return reply?.file;
  changes = [];
  if (reply?.set) {
    fill(reply.set);
    later("saving", SAVING_MS, save);
    if (!reply.parts) return update(download);
  }
  later("status");
  report({ job: stopped });
  result().ariaBusy = null;
  show(reply?.parts ?? {});
  return reply?.file;
}

function change(texts = {}) {
  fill(texts);
  newest++;
  later("typing", TYPING_MS, update);
  later("saving", SAVING_MS, save);
}

// The address holds the problem if it is short enough, and the tab's history holds it in any case.
async function save() {
  later("saving");
  const now = values();
  const fragment = await toFragment(shownValues());
  const fits = fragment.length <= LONGEST_LINK;
  history.replaceState(now, "", location.pathname + (fits ? `#${fragment}` : ""));
  return fits;
}

function open(texts) {
  rebuild(texts.lang);
  changes = [];
  report({ notice: null });
  fill({ ...texts, lang: document.documentElement.lang });
  update();
}

// The browser's Back returns to what was there.
function openExample(example) {
  history.replaceState(values(), "");
  history.pushState(null, "");
  const others = Object.entries(values()).filter(([name]) => name === "lang" || name.includes("."));
  open({ ...Object.fromEntries(others), ...example });
}

async function openAddress() {
  const lang = new URLSearchParams(location.search).get("lang") ?? navigator.language.slice(0, 2);
  const linked = location.hash ? await fromFragment(location.hash.slice(1), MOST_BYTES).catch(() => null) : undefined;
  rebuild(lang);
  open({ lang, ...(history.state ?? linked ?? JSON.parse(form.querySelector("[data-example]").dataset.example)) });
  if (linked === null) notice("bad-link", 4 * NOTICE_MS);
}

// What was settled for one table must not pass silently to the next.
function renew(name, texts) {
  const settled = form.dataset.ofTable.split(" ").map((each) => name.replace(/\w+$/, each));
  changes = [];
  change({ ...Object.fromEntries(settled.map((each) => [each, ""])), ...texts });
}

async function take(name, file) {
  if (!file) return;
  if (file.size > MOST_BYTES) return notice("too-large", 4 * NOTICE_MS);
  const content = toBase64(new Uint8Array(await file.arrayBuffer()));
  renew(name, { [`${name}_name`]: file.name, [`${name}_file`]: content, ...(name === "data" && { kind: "table" }) });
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    notice("copied");
  } catch {
    const dialog = form.querySelector("dialog");
    dialog.querySelector("textarea").value = text;
    dialog.showModal();
    dialog.querySelector("textarea").select();
  }
}

async function download(extension) {
  const file = await update(extension);
  if (!file) return;
  const href = URL.createObjectURL(new Blob([fromBase64(file.content)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const actions = {
  again: () => update(),
  cancel: () => jobs.cancel(),
  close: () => form.querySelector("dialog").close(),
  link: async () => ((await save()) ? copy(location.href) : notice("long-link", 4 * NOTICE_MS)),
  print: () => print(),
  async latex() {
    const file = await update(".tex");
    if (file) copy(new TextDecoder().decode(fromBase64(file.content)));
  },
  theme() {
    const root = document.documentElement.dataset;
    const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.theme = isDark ? "light" : "dark";
  },
};

form.addEventListener("click", ({ target }) => {
  const asked = target.closest("button")?.dataset ?? {};
  if (!target.closest(".menu[open] summary")) closeMenus();
  if (asked.example) openExample(JSON.parse(asked.example));
  if (asked.renews) renew(asked.renews, JSON.parse(asked.set));
  else if (asked.set) change(JSON.parse(asked.set));
  if (asked.focus) reveal(asked.focus);
  if (asked.download) download(asked.download);
  actions[asked.action]?.();
});

form.addEventListener("input", ({ target, inputType }) => {
  const { field, row, cell } = target.dataset;
  if (target.name === "data" && inputType !== "insertFromPaste") changes = []; // they were for the text before
  if (target.id === "lang") open(values());
  if (row) changes.push({ row, on: target.checked });
  if (cell) changes.push({ cell, text: target.value });
  if (row || cell) touch(target);
  change(field ? { [field]: target.value } : {});
});

form.addEventListener("change", ({ target }) => {
  if (target.dataset.file) take(target.dataset.file, target.files[0]).then(() => (target.value = ""));
  if (!target.dataset.cell) return;
  target.defaultValue = target.value; // the table may be drawn afresh again
  change();
});

form.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const text = clipboardData.getData("text");
  if (target.dataset.cell && /[\t\n]./.test(text)) {
    event.preventDefault();
    target.defaultValue = target.value;
    changes.push({ cell: target.dataset.cell, text });
    change();
  }
  const name = target.closest("[data-drop]")?.dataset.drop;
  if (!name || target.selectionEnd - target.selectionStart < target.value.trim().length) return;
  renew(name, {});
  // The plain text of a web page's table may have lost its columns, or its exponents.
  const html = clipboardData.getData("text/html");
  const isWhole = text.includes("\t") && !html.includes("<sup");
  if (html.includes("<table") && !isWhole && name === "data") changes.push({ html });
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  if (movedInTable(event)) event.preventDefault();
  if (event.key !== "Enter" || !/(model|search)$/.test(event.target.name)) return;
  event.preventDefault();
  if (event.target.name === "search") form.querySelector("#found button")?.click();
});

form.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("[data-part]")) return;
  released = new Promise((release) => {
    addEventListener("click", () => setTimeout(release), { once: true });
    setTimeout(release, LONGEST_PRESS_MS);
  });
});

form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const box = event.target.closest("[data-drop]") ?? [...form.querySelectorAll(".inputs:not([hidden]) [data-drop]")].pop();
  take(box.dataset.drop, event.dataTransfer.files[0]);
});
addEventListener("popstate", openAddress);
// A reload may come before the address is saved.
addEventListener("beforeunload", () => timers.saving && history.replaceState(values(), ""));

await openAddress();
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
