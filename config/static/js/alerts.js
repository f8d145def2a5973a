// The notices that float above a page. One shows at a time.

export function showAlert(name) {
  for (const alert of document.querySelectorAll(".alerts > *")) alert.hidden = alert.id !== `alert-${name}`;
}

document.addEventListener("click", ({ target }) => target.closest(".alerts > *")?.setAttribute("hidden", ""));
document.addEventListener("keydown", ({ key }) => key === "Escape" && showAlert(null));

// Signing in again, in another tab, replaces the token that this page was drawn with.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
