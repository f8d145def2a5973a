// Only the browser knows its time zone.

for (const field of document.querySelectorAll("[data-guess=time-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
}
