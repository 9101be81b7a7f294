// Two changes to Sphinx's search.

// A result quotes a page's text. Leave out the controls, and the LaTeX that KaTeX keeps out of sight.
const { htmlToText } = Search;
Search.htmlToText = (source, anchor) => {
  const page = new DOMParser().parseFromString(source, "text/html");
  // As plain text, a fraction or a power would read wrongly.
  const stacked = ".katex:has(mfrac, msup, msubsup, mtable, msqrt)";
  for (const formula of page.querySelectorAll(stacked)) formula.replaceWith("[formula]");
  for (const part of page.querySelectorAll(".katex-mathml, .beside, .values")) part.remove();
  return htmlToText(page.documentElement.outerHTML, anchor);
};

// The pages are long, so a result opens at the words that were sought (a text fragment).
addEventListener("click", ({ target }) => {
  const link = target.closest("#search-results a");
  if (!link || link.hash) return;
  const phrase = new URLSearchParams(location.search).get("q").trim();
  const texts = [phrase, ...phrase.split(/\s+/)].map(encodeURIComponent);
  link.hash = `:~:text=${texts.join("&text=").replaceAll("-", "%2D")}`;
});
