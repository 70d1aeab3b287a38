
// A browser prints and copies only what is on show, so rows, folds and the ends of lists come out first.
function showWhole(isWanted) {
  for (const table of tables.filter(({ more, body }) => !more.hidden && isWanted(body.lastElementChild))) {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0).cloneRange() : null;
    const isInside = (node) => table.table.contains(node);
    const [startsInside, endsInside] = [isInside(range?.startContainer), isInside(range?.endContainer)];
    if (startsInside && !isWanted(table.body.firstElementChild)) continue; // a few rows were chosen
    table.show(Infinity);
    if (startsInside) range.setStartBefore(table.table);
    if (endsInside) range.setEndAfter(table.table);
    if (range) selection.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
  document.querySelectorAll("details").forEach((details) => (details.open ||= isWanted(details.lastElementChild)));
  [...document.querySelectorAll("[data-rest]")].filter(isWanted).forEach(spellOut);
}
addEventListener("beforeprint", () => showWhole(() => true));
addEventListener("copy", () => showWhole((element) => getSelection().containsNode(element, true)));

// The selection shows what was copied, and serves where a browser denies a file the clipboard.
for (const command of document.querySelectorAll("pre, code.command")) {
  const button = make("button", { type: "button", className: "copy", ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(command);
    const copied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  };
  button.onblur = () => (button.textContent = "Copy");
  command.after(button);
}
