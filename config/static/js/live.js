// Keeps a page true without getting in its reader's way. Every answer to htmx is a set of out-of-band fragments.

import { csrfToken, showAlert } from "./alerts.js";

const on = (name, listener) => document.addEventListener(name, listener);
const byId = (id) => document.getElementById(id);
const isPoll = (element) => element.hasAttribute("data-poll");

let restsUntil = 0;

on("htmx:confirm", (event) => {
  const source = event.detail.elt;
  if (!isPoll(source)) return;
  const watched = source.getAttribute("hx-include");
  // A tab that is out of sight asks only for its counts, which its title shows, and seldom.
  const isResting = document.hidden && (!source.hasAttribute("data-follows-news") || Date.now() < restsUntil);
  if (isResting || (watched && !document.querySelector(watched))) event.preventDefault();
  else if (document.hidden) restsUntil = Date.now() + 30_000;
});

const plainTitle = document.title;

function countInTitle() {
  const count = byId(`count-${document.body.dataset.titleCount}`);
  document.title = count && !count.hidden ? `(${count.textContent}) ${plainTitle}` : plainTitle;
}

countInTitle();
on("htmx:afterSettle", countInTitle);

on("htmx:configRequest", ({ detail }) => {
  if (csrfToken() && detail.verb !== "get") detail.parameters.csrfmiddlewaretoken = csrfToken();
});

// A form that has done its work would look unsent if it stayed open, and would hide the card's other buttons.
function fold(panel) {
  if (!panel) return;
  panel.open = false;
  panel.querySelector("summary").focus({ preventScroll: true });
}

on("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
  const wasPoll = isPoll(elt);
  const card = wasPoll ? null : elt.closest(".card");
  const panel = card && (elt.querySelector("details[id]") ?? elt.closest("details[id]"));
  if (!wasPoll) showAlert(null);
  // The source may be gone from the page by then, and its events with it.
  xhr.addEventListener("loadend", () => {
    if (xhr.status === 401) showAlert("signed-out");
    else if (xhr.status === 204 || xhr.getResponseHeader("Tillguard-Fragments")) {
      for (const name of ["signed-out", "out-of-touch"]) byId(`alert-${name}`).hidden = true;
      if (panel && xhr.status === 200) fold(byId(panel.id));
      // What came of a button is at the top of its card, which may be off a phone's screen.
      card?.querySelector(".card-problem, .card-state").scrollIntoView({ block: "nearest" });
      if (xhr.status !== 204 && !elt.hasAttribute("data-follows-news")) htmx.trigger(document.body, "news");
    } else if (!wasPoll) showAlert("not-sent");
    else if (byId("alert-not-sent").hidden && byId("alert-offline").hidden) showAlert("out-of-touch");
  });
});

// A redraw in the middle of a tap would swallow it. The next poll brings the same news.
let isPressing = false;
on("pointerdown", () => (isPressing = true));
for (const name of ["pointerup", "pointercancel", "contextmenu"]) on(name, () => (isPressing = false));

on("htmx:beforeSwap", ({ detail }) => {
  if (isPressing && isPoll(detail.requestConfig.elt)) detail.shouldSwap = false;
});

let restore = () => {};

on("htmx:oobBeforeSwap", ({ detail: { target, fragment } }) => {
  const arriving = [...fragment.children];
  // A card or a turn that is on the page already moves, and does not appear twice.
  for (const { id } of arriving) if (id && id !== target.id) byId(id)?.remove();
  restore = remember(target);
  announce(fragment, target);
});

on("htmx:oobAfterSwap", () => {
  restore();
  restore = () => {};
});

function remember(region) {
  const opened = [...region.querySelectorAll("details[id][open]")].map(({ id }) => id);
  const typed = [...region.querySelectorAll("textarea[id], input[id][name=amount]")].map(({ id, value }) => [id, value]);
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = focused ?? {};
  const card = region.closest(".card");
  return () => {
    for (const id of opened) byId(id)?.setAttribute("open", "");
    for (const [id, value] of typed) {
      if (byId(id)) byId(id).value = value;
      else if (card && !card.textContent.includes(value.trim())) keepNote(card, value);
    }
    if (!focused || focused.isConnected) return;
    const successor = byId(focused.id) ?? card;
    successor?.focus({ preventScroll: true });
    if (selectionStart != null) successor?.setSelectionRange?.(selectionStart, selectionEnd);
  };
}

// Someone else decided first, and the box that this was typed in has gone.
function keepNote(card, text) {
  const note = Object.assign(document.createElement("blockquote"), { textContent: text, dir: "auto" });
  note.className = "kept-note";
  card.querySelector("[role=alert]").append(note);
}

function announce(fragment, replaced) {
  const said = (element) => element.dataset.announce || element.textContent;
  const before = [replaced, ...replaced.querySelectorAll("[data-announce]")].map((element) => element.dataset.announce);
  const news = [...fragment.querySelectorAll("[data-announce]")].map(said).filter((text) => !before.includes(text));
  if (news.length) byId("announcer").textContent = news.join(" ");
}
