// What the desk tells its reader. Each kind of notice has one place, and a newer one takes it.

const KINDS = { done: "success", unsaved: "warning", keys: "warning", failure: "error" };

// A live region must outlast the swap of pages, or screen readers miss what is put in it.
const announcer = element("p", { className: "visually-hidden", role: "status" });
document.body.append(announcer);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function announce(text) {
  announcer.textContent = text;
}

// A page that has no place for notices, such as the one after the last report, gets one at its top.
function place() {
  if (!document.getElementById("notices")) document.querySelector("main").prepend(element("div", { id: "notices" }));
  return document.getElementById("notices");
}

export function notify(kind, text, ...offers) {
  if (document.getElementById(`notice-${kind}`)?.textContent === text) return;
  dismiss(kind);
  const urgent = kind === "keys" || kind === "failure";
  const notice = element("p", { id: `notice-${kind}`, className: `notice ${KINDS[kind]}` }, text);
  if (urgent) notice.role = "alert";
  else announce(text);
  for (const offer of offers.filter(Boolean)) notice.append(" ", offer);
  place().append(notice);
  if (urgent) notice.scrollIntoView({ block: "nearest" });
}

export function dismiss(...kinds) {
  for (const kind of kinds) document.getElementById(`notice-${kind}`)?.remove();
}

// A button for a notice. `key` is the letter that also presses it.
export function offer(text, action, key = "") {
  const button = element("button", { type: "button", className: "link", onclick: action }, text);
  if (key) {
    button.dataset.key = key;
    button.prepend(element("kbd", { ariaHidden: "true" }, key.toUpperCase()));
  }
  return button;
}
