const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filter = document.getElementById("filter");

// A view is found by what differs in it, since nearly every flag is somewhere among its equal rows.
const searchable = (entry) =>
  entry.matches(".view") ? all("h3, .command, tbody th, .different", entry) : [entry];
const entries = all(".entry").map((entry) => [
  entry,
  searchable(entry).map((part) => part.textContent).join("\n").toLowerCase(),
]);

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const [entry, text] of entries) entry.hidden = !words.every((word) => text.includes(word));
  for (const part of all(".group, .views, .scroll")) {
    const shown = all(".entry:not([hidden])", part).length;
    part.hidden = shown === 0;
    if (!part.matches(".group")) continue;
    part.querySelector(".number").textContent = shown;
    if (words.length > 0) part.open = true;
  }
  document.getElementById("nothing").hidden = words.length === 0 || entries.some(([entry]) => !entry.hidden);
}

function reveal(hash) {
  const view = document.getElementById(hash.slice(1));
  if (!view) return;
  view.open = true;
  view.hidden = view.parentElement.hidden = false;
}

filter.addEventListener("input", applyFilter);
for (const link of all("main a")) link.addEventListener("click", () => reveal(link.hash));
reveal(location.hash);
