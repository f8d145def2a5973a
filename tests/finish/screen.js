// One tab shows each page's HTML in turn, under the real stylesheets and content security policy. Loading and compiling
// axe-core anew for every page would take several times as long as its checks.

window.show = async ({ html, presses }) => {
  const next = new DOMParser().parseFromString(html, "text/html");
  const sheetsOf = (page) => [...page.querySelectorAll("link[rel=stylesheet]")];
  const wanted = sheetsOf(next).map(({ href }) => href);
  for (const href of wanted.filter((href) => !sheetsOf(document).some((link) => link.href === href))) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    await new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
  }
  for (const link of sheetsOf(document)) link.sheet.disabled = !wanted.includes(link.href);
  for (const name of ["lang", "dir"]) document.documentElement[name] = next.documentElement[name];
  document.title = next.title;
  document.body = next.body;
  // A bar that floats lies over whatever happens to be scrolled under it. Here each stays at the page's end.
  document.body.style.position = "relative";
  for (const bar of document.querySelectorAll(".tabs")) bar.style.position = "absolute";
  for (const bar of document.querySelectorAll(".composer, .onward")) bar.style.position = "static";
  scrollTo(0, 0);
  if (presses) document.querySelector(presses).click();
  document.body.getBoundingClientRect();
  await document.fonts.ready;
};

// Most pages stand in the same frame, which axe need see only once in each look.
const framesSeen = new Set();

function unseenPart() {
  const frame = [...document.querySelectorAll("body > :is(header, nav)")].map(({ textContent }) => textContent);
  const look = [innerWidth, getComputedStyle(document.body).color, document.querySelector(".menu")?.open];
  const key = JSON.stringify([frame, look, !document.querySelector(".tabs [aria-current]")]);
  if (framesSeen.has(key)) return document.querySelector("main") ?? document;
  framesSeen.add(key);
  return document;
}

// Of a list's rows that differ only in their words, two are left.
function abridge() {
  const shapeOf = (row) => [row, ...row.querySelectorAll("*")].map((one) => [one.tagName, one.getAttribute("class"), one.getAttributeNames()]).join();
  for (const list of document.querySelectorAll("main :is(ul, ol, select, tbody)")) {
    const seen = new Map();
    for (const row of [...list.children]) {
      const shape = shapeOf(row);
      seen.set(shape, (seen.get(shape) ?? 0) + 1);
      if (seen.get(shape) > 2) row.remove();
    }
  }
}

// What is wrong with the page as it stands, as sentences, and its text.
window.inspect = async (isThorough) => {
  const problems = [];
  const say = (element) => element.outerHTML.replace(/\s+/g, " ").slice(0, 140);

  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) problems.push("scrolls sideways");
  if (document.querySelectorAll("h1").length !== 1) problems.push("has not exactly one h1");
  const ids = [...document.querySelectorAll("[id]")].map(({ id }) => id);
  for (const id of new Set(ids.filter((id, index) => ids.indexOf(id) !== index))) problems.push(`repeats the id ${id}`);
  for (const box of document.querySelectorAll("main :is(.panel, .card, .rows)")) {
    if (box.scrollWidth > box.clientWidth + 1) problems.push(`spills out of ${say(box)}`);
  }
  for (const part of document.querySelectorAll(".card-part")) {
    const isHidden = getComputedStyle(part).display === "none";
    if (isHidden === Boolean(part.textContent.trim())) problems.push(`${isHidden ? "hides" : "shows an empty"} ${say(part)}`);
  }

  const NOT_PROSE = "code, pre, textarea, .code, .source, .difference, .snippet, .secret, body [lang=en]";
  const texts = [document.title];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(NOT_PROSE)) texts.push(walker.currentNode.data);
  for (const name of ["aria-label", "title", "alt", "placeholder", "label", "data-announce", "data-copied"]) {
    for (const element of document.querySelectorAll(`[${name}]:not([dir=ltr])`)) texts.push(element.getAttribute(name));
  }

  if (!isThorough) abridge();
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const options = { runOnly, resultTypes: ["violations"], preload: false, selectors: false, iframes: false };
  for (const { id, nodes } of (await axe.run(isThorough ? document : unseenPart(), options)).violations) {
    problems.push(`axe ${id}: ${nodes[0].html.slice(0, 140)} ${nodes[0].failureSummary.slice(0, 240)}`);
  }
  // As one string, since Playwright is slow to bring a long list over.
  return JSON.stringify({ problems, texts: texts.filter((text) => /[a-z]/i.test(text)), language: root.lang });
};
