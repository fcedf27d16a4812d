// Draws a Pane's markup and reports clicks, edits and keys. All decisions are made in Python.

function render({ model, el }) {
  const box = document.createElement("div");
  box.className = "clustex-box";
  box.tabIndex = 0;
  // Otherwise JupyterLab takes "1" or "z" as a command for the cell.
  box.dataset.lmSuppressShortcuts = "true";
  el.append(box);
  let drawing = false;
  let drawn = []; // a page's markup in pieces: layout, token, layout, token...

  const find = ({ name, dataset: { action, key } }) =>
    box.querySelector(
      name ? `[name="${name}"]` : `[data-action="${action}"][data-key="${CSS.escape(key)}"]`,
    );
  const report = ({ action, key }, details) => model.send({ action, key, ...details });
  const modifiers = (event) => ({ shift: event.shiftKey, control: event.ctrlKey || event.metaKey });

  // Laying out a long page afresh takes seconds, and most edits touch only a few tokens.
  function write(markup) {
    const pieces = markup.split("<!---->");
    const changed = [...pieces.keys()].filter((index) => pieces[index] !== drawn[index]);
    const sameLayout = pieces.length > 1 && pieces.length === drawn.length;
    if (sameLayout && changed.length < 200 && changed.every((index) => index % 2)) {
      const tokens = box.querySelectorAll(".clustex-token");
      for (const index of changed) tokens[(index - 1) / 2].outerHTML = pieces[index];
    } else {
      box.innerHTML = pieces.join("");
    }
    drawn = pieces;
  }

  function draw() {
    const active = box.contains(document.activeElement) ? document.activeElement : null;
    const typing = active?.type === "text" && active.value !== active.defaultValue;
    const { selectionStart, selectionEnd } = active ?? {};
    drawing = true;
    write(model.get("markup"));
    drawing = false;
    outline();
    if (!active) return;
    // The answer to one edit must not wipe out the next, which may be half typed.
    const successor = find(active);
    (successor || box).focus({ preventScroll: true });
    if (successor?.type === "text") {
      if (typing) successor.value = active.value;
      successor.setSelectionRange(selectionStart, selectionEnd);
    }
  }

  function outline() {
    const selected = new Set(model.get("selected"));
    for (const item of box.querySelectorAll("[data-place]")) {
      item.classList.toggle("clustex-selected", selected.has(Number(item.dataset.place)));
    }
  }

  // scrollIntoView would move the notebook as well.
  function reveal() {
    const item = box.querySelector(`[data-place="${model.get("anchor")}"]`);
    if (!item) return;
    const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.bottom < outer.top + 8 || inner.top > outer.bottom - 8) {
      box.scrollTop += inner.top - outer.top - outer.height / 5;
    }
  }

  function edit(input) {
    if (drawing || !input.matches("input[data-action]")) return;
    const ticked = input.type === "checkbox";
    if (!ticked && input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    report(input.dataset, { value: ticked ? input.checked : input.value });
  }

  box.addEventListener("mousedown", (event) => {
    const target = event.target.closest("[data-action]");
    if (event.button !== 0 || !target || target.matches("button, input, form")) return;
    // With shift held, the browser would select text and JupyterLab cells.
    event.preventDefault();
    box.focus({ preventScroll: true });
    report(target.dataset, modifiers(event));
  });
  box.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) report(button.dataset, modifiers(event));
  });
  box.addEventListener("change", (event) => edit(event.target));
  box.addEventListener("focusout", (event) => event.target.type === "text" && edit(event.target));
  box.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const input of event.target.querySelectorAll("input")) input.defaultValue = input.value;
    report(event.target.dataset, { value: Object.fromEntries(new FormData(event.target)) });
  });
  box.addEventListener("keydown", (event) => {
    if (event.target.type !== "text") {
      if (event.altKey || event.key.length > 1) return;
      report({ action: "press", key: event.key }, modifiers(event));
    } else if (event.key === "Enter") {
      event.preventDefault();
      event.target.form ? event.target.form.requestSubmit() : edit(event.target);
    }
  });

  model.on("change:markup", draw);
  model.on("msg:custom", draw);
  model.on("change:selected", outline);
  model.on("change:anchor", () => requestAnimationFrame(reveal));
  draw();
  // Nothing can be scrolled until the box has been given its size.
  const sized = new ResizeObserver(() => {
    if (!box.clientHeight) return;
    sized.disconnect();
    reveal();
  });
  sized.observe(box);
  return () => sized.disconnect();
}

export default { render };
