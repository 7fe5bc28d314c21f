// The form: its fields by name, and the places that replies fill. All its words come in its template.

export const form = document.querySelector("form");

const all = (selector) => [...form.querySelectorAll(selector)];
const field = (name) => form.elements.namedItem(name);
const shownHtml = new WeakMap();

export function values() {
  const filled = all("[name]").filter((each) => each.value && (each.checked || !/radio|checkbox/.test(each.type)));
  return Object.fromEntries(filled.map((each) => [each.name, each.value]));
}

// Without the other tasks' fields: a link to a problem must not carry a key, or a class's answers.
export function taskValues() {
  const isOwn = ([name]) => !form.querySelector(`[data-when^="task "][hidden] [name="${name}"]`);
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
  const focused = document.activeElement?.id;
  form.replaceChildren(template.content.cloneNode(true));
  document.documentElement.lang = template.lang;
  document.title = template.dataset.title;
  if (focused) document.getElementById(focused)?.focus();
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
  for (const fold of all("details:not(.menu)")) {
    fold.classList.toggle("used", [...fold.querySelectorAll("textarea, [type=checkbox]")].some((each) => now[each.name]));
  }
}

export function reveal(name) {
  const control = field(name);
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

export function show(parts) {
  const active = document.activeElement;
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
    if (same?.dataset?.cell) same.select();
  }
  for (const twin of all("[data-twin]")) {
    field(twin.dataset.twin).ariaInvalid = twin.id in parts || null;
    if (twin.id in parts) twin.innerHTML = parts[twin.id];
  }
}

// What the user changed in a part is no longer what the last reply put there.
export const touch = (element) => shownHtml.delete(element.closest("[data-part]"));

export function setStatus(name) {
  for (const each of all("[data-status]")) each.hidden = each.dataset.status !== name;
}
