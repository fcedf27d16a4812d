// Gives the whole widget the keyboard, wherever in it the user has clicked.

function attach(root, model, signal) {
  const on = (target, type, listener, capture) =>
    target.addEventListener(type, listener, { signal, capture });
  root.tabIndex = -1; // so that a click on blank space leaves the focus here

  on(root, "keydown", (event) => {
    const control = event.ctrlKey || event.metaKey;
    if (control && event.key === "s") return; // this still saves the notebook
    event.stopPropagation(); // or JupyterLab would take "x" or "z" as a command for the cell
    if (event.altKey || event.key.length > 1 || event.target.matches("[type=text], select")) return;
    model.send({ action: "press", key: event.key, shift: event.shiftKey, control });
  });

  // By a double click's second half, another button may have taken the first one's place.
  const once = (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.clustex-repeats)")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  on(root, "click", once, true);

  // Files may have changed while the user was elsewhere.
  const look = () => model.get("watchful") && model.send({ action: "look" });
  on(root, "pointerenter", look);
  on(window, "focus", look);
}

function render({ model, el }) {
  const listening = new AbortController();
  // The element has no parent yet. It has one by the time it has a size.
  const placed = new ResizeObserver(() => {
    const root = el.closest(".clustex");
    if (!root) return;
    placed.disconnect();
    attach(root, model, listening.signal);
  });
  placed.observe(el);
  return () => {
    placed.disconnect();
    listening.abort();
  };
}

export default { render };
