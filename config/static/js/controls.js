// Small conveniences. Every form works without them.

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = button.dataset.copied;
  } catch {
    // Browsers offer the clipboard only over HTTPS and on loopback.
    getSelection().selectAllChildren((button.closest(".share") ?? button).previousElementSibling);
  }
}

document.documentElement.classList.toggle("can-share", "share" in navigator);

const CLICKS = {
  "[data-fill]"(button) {
    const field = document.getElementById(button.dataset.fill);
    field.value = button.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  },

  "[data-copy]": copy,

  async "[data-share]"(button) {
    try {
      await navigator.share({ text: button.dataset.share });
    } catch (error) {
      if (error.name !== "AbortError") copy(button.parentElement.querySelector("[data-copy]"));
    }
  },

  "[data-line]"(link, event) {
    event.preventDefault();
    const editor = document.querySelector(link.hash);
    const lines = editor.value.split("\n");
    const index = Math.min(link.dataset.line, lines.length) - 1;
    const start = lines.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(start, start + lines[index].length);
    editor.scrollTop = (editor.scrollHeight * index) / lines.length - editor.clientHeight / 3;
  },

  ".operation summary"(summary) {
    requestAnimationFrame(() => summary.parentElement.scrollIntoView({ block: "nearest" }));
  },

  "[data-forgets-drafts] button"() {
    sessionStorage.clear();
  },
};

const menu = document.querySelector(".menu");

document.addEventListener("click", (event) => {
  if (!menu.contains(event.target)) menu.open = false;
  for (const [selector, act] of Object.entries(CLICKS)) {
    const control = event.target.closest(selector);
    if (control) act(control, event);
  }
});

// An open menu would hide what takes the focus next.
document.addEventListener("focusin", ({ target }) => {
  if (!menu.contains(target)) menu.open = false;
});

menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
