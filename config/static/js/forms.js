// A plain form leaves the page, and what was typed with it. So each first makes sure that it will be taken, and carries
// an id by which the server knows a second sending (config/hardening/resending.py).

import { csrfToken, showAlert } from "./alerts.js";
import { keep, putBack } from "./drafts.js";

const { person, signedInAs } = document.body.dataset;
const PATIENCE = 15_000;
const sendings = new WeakMap();
// The page that asks for the password again carries on an earlier sending.
const inherited = document.querySelector("input[name=sending]")?.value;
let cleared = null;
let releasing;

// randomUUID is there only over HTTPS and on loopback.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function setHidden(form, name, value) {
  const field = form.querySelector(`input[name=${name}]`) ?? form.appendChild(document.createElement("input"));
  Object.assign(field, { type: "hidden", name, value });
}

function release() {
  clearTimeout(releasing);
  for (const form of document.querySelectorAll("form.sending")) form.classList.remove("sending");
}

async function obstacle() {
  try {
    const answer = await fetch(signedInAs, { signal: AbortSignal.timeout(PATIENCE) });
    // A demo's passcode refuses this question too, and the form that gives the passcode must still go.
    if (answer.status === 403) return person ? "signed-out" : null;
    if (!answer.ok) return "offline";
    return !person || (await answer.json()).person === person ? null : "signed-out";
  } catch {
    return "offline";
  }
}

async function send(form, button) {
  form.classList.add("sending");
  showAlert(null);
  if (!sendings.has(form)) sendings.set(form, newId());
  keep(form, sendings.get(form));
  const problem = await obstacle();
  if (problem) {
    release();
    return showAlert(problem);
  }
  // The person may have typed on meanwhile.
  if (!sendings.has(form)) sendings.set(form, newId());
  keep(form, sendings.get(form));
  setHidden(form, "sending", inherited ?? [sendings.get(form), button?.name, button?.value].join(" "));
  cleared = form;
  form.requestSubmit(button?.form === form ? button : null);
  // It is still set if the browser found a field not valid.
  if (cleared) release();
  else releasing = setTimeout(release, PATIENCE);
  cleared = null;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (csrfToken()) setHidden(form, "csrfmiddlewaretoken", csrfToken());
  if (form === cleared) cleared = null;
  else if (!form.matches("[data-for-anyone]")) {
    event.preventDefault();
    if (!form.matches(".sending")) send(form, event.submitter);
  }
});

let hasTyped = false;

// What has been changed is another request.
document.addEventListener("input", ({ target: { form } }) => {
  if (!form) return;
  sendings.delete(form);
  hasTyped ||= !form.matches("[data-draft]");
});

// This tab stays as it is, with its files and passwords too, while the person signs in in another.
document.querySelector("#alert-signed-out a")?.addEventListener("click", ({ currentTarget }) => {
  if (hasTyped) currentTarget.target = "_blank";
});

addEventListener("pageshow", release);

const earlier = putBack();
if (earlier) {
  sendings.set(earlier.form, earlier.sending);
  hasTyped = true;
  if (!earlier.wasThere) showAlert("put-back");
}
