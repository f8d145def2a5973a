// The server has done nothing, and wants the password or a code first. Ask, then send the same request again.

function ask(html, resend) {
  document.querySelector("dialog.proof")?.remove();
  const dialog = new DOMParser().parseFromString(html, "text/html").querySelector("dialog");
  const form = dialog.querySelector("form");
  const confirm = form.querySelector(".primary");
  dialog.addEventListener("close", () => dialog.remove());
  dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    const sent = { method: "POST", body: new FormData(form), headers: { "HX-Request": "true" } };
    const answer = await fetch(form.action, sent).catch(() => null);
    if (!dialog.open) return;
    if (answer?.status === 204) {
      dialog.close();
      resend();
    } else if (answer?.headers.has("Tillguard-Proof")) ask(await answer.text(), resend);
    else confirm.disabled = form.querySelector("[data-unanswered]").hidden = false;
  });
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr, requestConfig } }) => {
  const { verb, path, formData } = requestConfig;
  xhr.addEventListener("loadend", () => {
    if (!xhr.getResponseHeader("Tillguard-Proof") || elt.hasAttribute("data-poll")) return;
    // The values are those of the first try: a card that was redrawn meanwhile may hold other terms.
    ask(xhr.responseText, () => htmx.ajax(verb, path, { source: elt.isConnected ? elt : document.body, values: formData }));
  });
});
