
// A browser leaves closed folds out of what it prints and copies, so they open first.
function openFolds(isWanted) {
  document.querySelectorAll("details").forEach((details) => (details.open ||= isWanted(details)));
}
addEventListener("beforeprint", () => openFolds(() => true));
addEventListener("copy", () => openFolds((details) => getSelection().containsNode(details.lastElementChild, true)));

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
