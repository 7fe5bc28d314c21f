// The form: its fields by name, and the places that replies fill. All its words come in its template.

export const form = document.querySelector("form");

const all = (selector) => [...form.querySelectorAll(selector)];
const field = (name) => form.elements.namedItem(name);
const shownHtml = new WeakMap();

export function values() {
  const filled = all("[name]").filter((each) => each.value && (each.checked || !/radio|checkbox/.test(each.type)));
  return Object.fromEntries(filled.map((each) => [each.name, each.value]));
}

// Without the other tasks and kinds of problem: a link must not carry a key, or a table that is out of sight.
export function shownValues() {
  const isOwn = ([name]) => !form.querySelector(`[data-when][hidden]:not([data-when^="view "]) [name="${name}"]`);
  return Object.fromEntries(Object.entries(values()).filter(isOwn));
}

export function fill(texts) {
  for (const [name, text] of Object.entries(texts)) {
    for (const each of all("[name]").filter((control) => control.name === name)) {
      if (each.type === "checkbox") each.checked = Boolean(text);
      else if (each.type === "radio") each.checked ||= each.value === text;
      else each.value = text;
    }
  }
  refresh();
}

// A fresh form in that language, which keeps the focus on the same control.
export function rebuild(lang) {
  const templates = [...document.querySelectorAll("template")];
  const template = templates.find((each) => each.lang === lang) ?? templates[0];
  const focused = document.activeElement?.closest("[id]")?.id;
  form.replaceChildren(template.content.cloneNode(true));
  document.documentElement.lang = template.lang;
  document.title = template.dataset.title;
  const same = focused && document.getElementById(focused);
  if (same) (same.querySelector("summary") ?? same).focus();
}

function refresh() {
  const now = values();
  for (const each of all("[data-when]")) {
    const [name, ...wanted] = each.dataset.when.split(" ");
    each.hidden = !wanted.includes(now[name] ?? "");
  }
  for (const each of all("[data-unless]")) each.hidden = !now[each.dataset.unless];
  for (const each of all("[data-shows]")) each.textContent = now[each.dataset.shows] ?? "";
  for (const each of all("[data-follows]")) {
    each.value = now[each.dataset.field] ?? "";
    each.selectedIndex = Math.max(0, each.selectedIndex);
  }
  for (const twin of all("[data-twin]")) twin.textContent = field(twin.dataset.twin).value.slice(0, 5000);
  // An option in a closed fold must not act unseen.
  for (const fold of all("details:not(.menu)")) {
    const used = [...fold.querySelectorAll("label:not([hidden]) [name]")].filter((each) => now[each.name]);
    const changed = used.filter((each) => !each.selectedOptions?.[0].defaultSelected);
    fold.querySelector("small").textContent = changed.map((each) => each.labels[0].querySelector("span").textContent).join(" · ");
  }
}

export function reveal(name) {
  const control = field(name);
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

export function show(parts) {
  const active = document.activeElement;
  const selection = [active?.selectionStart, active?.selectionEnd];
  const isEditing = active?.dataset.cell && active.value !== active.defaultValue;
  for (const place of all("[data-part]")) {
    const html = parts[place.id] ?? "";
    const hasFocus = place !== active && place.contains(active);
    if (html === shownHtml.get(place) || (hasFocus && isEditing)) continue;
    const scrolled = place.firstElementChild?.scrollTop;
    place.innerHTML = html;
    shownHtml.set(place, html);
    if (scrolled && place.firstElementChild) place.firstElementChild.scrollTop = scrolled;
    const same = hasFocus && document.getElementById(active.id);
    if (same) same.focus({ preventScroll: true });
    if (same?.dataset?.cell) same.setSelectionRange(...(same.value === active.value ? selection : [0, same.value.length]));
  }
  for (const twin of all("[data-twin]")) {
    field(twin.dataset.twin).ariaInvalid = twin.id in parts || null;
    if (!(twin.id in parts)) continue;
    twin.innerHTML = parts[twin.id];
    twin.closest("details")?.setAttribute("open", "");
  }
}

// What the user changed in a part is no longer what the last reply put there.
export const touch = (element) => shownHtml.delete(element.closest("[data-part]"));

export function setStatus(name) {
  for (const each of all("[data-status]")) each.hidden = each.dataset.status !== name;
}

export function closeMenus() {
  for (const menu of all(".menu[open]")) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

// As in a spreadsheet: Enter and the arrows go along a column, and Tab passes over the next row's switch.
export function movedInTable({ target, key, shiftKey }) {
  const row = target.closest(".grid tr");
  if (!row) return false;
  const rows = [...row.closest("table").rows];
  const step = { Enter: shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[key];
  const wraps = key === "Tab" && !shiftKey && target === [...row.querySelectorAll("input")].pop();
  if (!step && !wraps) return false;
  const next = rows[rows.indexOf(row) + (step ?? 1)]?.cells[wraps ? 1 : target.closest("th, td").cellIndex].querySelector("input");
  if (wraps && !next) return false;
  target.blur();
  (next ?? target).focus();
  (next ?? target).select();
  return true;
}
