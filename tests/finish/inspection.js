// What is wrong with the page as it stands, as sentences. axe-core is on the page already.
async (asksAxe) => {
  const problems = [];
  const say = (element) => element.outerHTML.replace(/\s+/g, " ").slice(0, 140);
  await document.fonts.ready;

  if (asksAxe) {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const options = { runOnly, resultTypes: ["violations"], preload: false, selectors: false, iframes: false };
    for (const { id, nodes } of (await axe.run(document, options)).violations) {
      problems.push(`axe ${id}: ${nodes[0].html.slice(0, 140)} ${nodes[0].failureSummary.slice(0, 240)}`);
    }
  }

  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) problems.push(`scrolls sideways, to ${root.scrollWidth} px`);
  if (document.querySelectorAll("h1").length !== 1) problems.push("has not exactly one h1");
  const ids = [...document.querySelectorAll("[id]")].map(({ id }) => id);
  for (const id of new Set(ids.filter((id, index) => ids.indexOf(id) !== index))) problems.push(`repeats the id ${id}`);
  for (const box of document.querySelectorAll("main :is(.panel, .card, .rows)")) {
    if (box.scrollWidth > box.clientWidth + 1) problems.push(`spills out of ${say(box)}`);
  }

  const NOT_PROSE = "code, pre, textarea, .code, .source, .difference, .snippet, .secret, body [lang=en]";
  const texts = [document.title];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(NOT_PROSE)) texts.push(walker.currentNode.data);
  for (const name of ["aria-label", "title", "alt", "placeholder", "label", "data-announce"]) {
    for (const element of document.querySelectorAll(`[${name}]:not([dir=ltr])`)) texts.push(element.getAttribute(name));
  }
  return { problems, texts, language: root.lang };
}
