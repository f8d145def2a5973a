// What was typed into a form, kept in this tab from its sending until its answer comes.

const { person } = document.body.dataset;
const KEY = "unanswered";
const LASTS = 12 * 3600 * 1000;
const NEVER_KEPT = "[type=hidden], [type=file], [type=password], [autocomplete=one-time-code]";

const fieldsOf = (form) => [...form.querySelectorAll(":is(input, select, textarea)[name]")].filter((one) => !one.matches(NEVER_KEPT));
const isTicked = ({ type }) => type === "checkbox" || type === "radio";
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const read = (form) => fieldsOf(form).map((field) => [nameOf(field), isTicked(field) ? field.checked : field.value]);
// A field may be named "id" or "action", and would hide the form's own.
const placeOf = (form) => [person, location.pathname, form.getAttribute("action"), form.getAttribute("id")].join(" ");

// A browser may forbid storage. The form is sent all the same.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// A stranger's page is left out, since its address may be a secret link.
export function keep(form, sending) {
  const draft = { place: placeOf(form), values: read(form), sending, until: Date.now() + LASTS };
  if (person && draft.values.length) stored((storage) => storage.setItem(KEY, JSON.stringify(draft)));
}

const forget = () => stored((storage) => storage.removeItem(KEY));

// Gives the form that was filled in again, and the id of its earlier sending.
export function putBack() {
  if (document.cookie.split("; ").includes("answered=1")) forget();
  document.cookie = "answered=; max-age=0; path=/";
  const draft = stored((storage) => JSON.parse(storage.getItem(KEY)));
  const form = draft && [...document.forms].find((one) => placeOf(one) === draft.place);
  if (!form || draft.until < Date.now()) return null;
  forget();
  const wasThere = JSON.stringify(read(form)) === JSON.stringify(draft.values);
  const left = [...draft.values];
  for (const field of fieldsOf(form)) {
    const index = left.findIndex(([name]) => name === nameOf(field));
    if (index >= 0) field[isTicked(field) ? "checked" : "value"] = left.splice(index, 1)[0][1];
  }
  return { form, sending: draft.sending, wasThere };
}
