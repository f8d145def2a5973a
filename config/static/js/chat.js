// The message box: what was pasted into it, its draft, and keeping the latest turn in view.

const form = document.getElementById("composer");
const { message, customer_text: customerText, attachments } = form.elements;
const customerSection = document.getElementById("customer-text");
const draftKey = `draft:${form.dataset.draft}`;

// The server asks for confirmation of a command that was pasted, since it may be someone else's words.
const pasted = new Set([...document.querySelectorAll("#pastes input")].map(({ value }) => value));
const deletedPastes = new Set();

function notePaste(transfer) {
  const text = transfer?.getData("text/plain");
  if (text) pasted.add(text);
}

message.addEventListener("paste", (event) => notePaste(event.clipboardData));
message.addEventListener("drop", (event) => notePaste(event.dataTransfer));
message.addEventListener("input", ({ inputType }) => {
  if (inputType?.startsWith("history")) deletedPastes.forEach((text) => pasted.add(text));
  if (message.value) return;
  pasted.forEach((text) => deletedPastes.add(text));
  pasted.clear();
});

message.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  form.requestSubmit();
});

// The draft outlives a reload or a new sign-in. It keeps its turn's id, in case the turn did arrive.
function saveDraft() {
  const draft = { message: message.value, customerText: customerText.value, pasted: [...pasted] };
  sessionStorage.setItem(draftKey, JSON.stringify({ ...draft, turnId: form.elements.turn_id.value }));
}

function restoreDraft() {
  const draft = JSON.parse(sessionStorage.getItem(draftKey));
  if (!draft || !(draft.message || draft.customerText)) return;
  message.value = draft.message;
  customerText.value = draft.customerText;
  customerSection.open = Boolean(draft.customerText);
  form.elements.turn_id.value = draft.turnId;
  draft.pasted.forEach((text) => pasted.add(text));
}

form.addEventListener("input", saveDraft);
restoreDraft();

form.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  formData.delete("pasted");
  pasted.forEach((text) => formData.append("pasted", text));
});

form.addEventListener("htmx:beforeRequest", ({ detail: { xhr } }) => {
  const sent = [message, customerText].map((field) => [field, field.value]);
  xhr.addEventListener("load", () => {
    if (xhr.status !== 200 || !xhr.getResponseHeader("Tillguard-Fragments")) return;
    // Whatever was typed while it was on its way stays.
    for (const [field, text] of sent) if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
    if (!message.value) pasted.clear();
    deletedPastes.clear();
    attachments.value = "";
    attachments.closest("details").open = false;
    customerSection.open = Boolean(customerText.value);
    saveDraft();
  });
});

const latestTurn = () => document.querySelector(".turn:last-child");

// A long answer is read from its top, so the view stops there.
function showLatestTurn() {
  const turn = latestTurn();
  if (!turn) return;
  const margin = parseFloat(getComputedStyle(document.documentElement).scrollPaddingBlockStart);
  scrollTo(0, scrollY + turn.getBoundingClientRect().top - margin);
}

let isFollowing = false;

document.addEventListener("htmx:oobBeforeSwap", ({ detail: { target } }) => {
  const isAtTheEnd = innerHeight + scrollY >= document.documentElement.scrollHeight - 80;
  const isBeingUsed = target.contains(document.activeElement);
  isFollowing = target.id === "turns" || (isAtTheEnd && !isBeingUsed && latestTurn()?.contains(target));
});

document.addEventListener("htmx:oobAfterSwap", () => isFollowing && showLatestTurn());

showLatestTurn();
