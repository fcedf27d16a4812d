// Draws a Pane's markup and reports clicks and edits. All decisions are made in Python.

// Changes only what differs, so that a control keeps its focus and its half-typed text, and a
// long page is not laid out afresh.
function patch(parent, model) {
  const [olds, news] = [[...parent.childNodes], [...model.childNodes]];
  for (const old of olds.slice(news.length)) old.remove();
  news.forEach((fresh, index) => {
    const old = olds[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (old.nodeType === Node.TEXT_NODE) old.isEqualNode(fresh) || old.replaceWith(fresh);
    else if (!old.isEqualNode(fresh)) patchElement(old, fresh);
  });
}

function patchElement(old, fresh) {
  const typing = old.type === "text" && old.value !== old.defaultValue;
  for (const name of old.getAttributeNames()) fresh.hasAttribute(name) || old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.type === "checkbox") old.checked = old.defaultChecked;
  if (old.type === "text" && !typing && old.value !== old.defaultValue) old.value = old.defaultValue;
  patch(old, fresh);
}

function render({ model, el }) {
  const box = document.createElement("div");
  box.className = "clustex-box";
  box.tabIndex = 0;
  el.append(box);
  let drawing = false;
  let pressed = false; // whether the pointer is down on a control
  let stale = false;

  const report = ({ action, key }, details) => model.send({ action, key, ...details });
  const modifiers = (event) => ({ shift: event.shiftKey, control: event.ctrlKey || event.metaKey });

  function draw() {
    // Nothing may move between the press and the release, or the click would be lost.
    stale = pressed;
    if (stale) return;
    const active = box.contains(document.activeElement) ? document.activeElement : null;
    const was = active && { ...active.dataset, sent: active.defaultValue, value: active.value };
    const template = document.createElement("template");
    template.innerHTML = model.get("markup");
    drawing = true;
    patch(box, template.content);
    if (active?.type === "text" && was.action) follow(active, was);
    drawing = false;
    // Left without a focus, the keys would go to the notebook. An empty box may be hidden.
    const lost = active && !(box.contains(document.activeElement) && box.hasChildNodes());
    if (lost) box.closest(".clustex").focus({ preventScroll: true });
    outline();
  }

  // When rows come or go, the caret stays with its field, which may now have the name it was sent.
  function follow(input, { action, key, sent, value }) {
    const find = (key) =>
      box.querySelector(`input[data-action="${action}"][data-key="${CSS.escape(key)}"]`);
    const successor = find(key) ?? find(sent.trim().replace(/\s+/g, " "));
    if (!successor || successor === input) return;
    input.value = input.defaultValue;
    successor.focus({ preventScroll: true });
    if (value !== sent) successor.value = value;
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
    if (inner.right < outer.left + 8 || inner.left > outer.right - 8) {
      box.scrollLeft += inner.left - outer.left - outer.width / 5;
    }
  }

  // The default value is what was last drawn or sent.
  function edit(input) {
    if (drawing || !input.matches("input[data-action]")) return;
    if (input.type === "checkbox") {
      input.defaultChecked = input.checked;
      report(input.dataset, { value: input.checked });
    } else if (input.value !== input.defaultValue) {
      input.defaultValue = input.value;
      report(input.dataset, { value: input.value });
    }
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
    if (event.target.type !== "text" || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.target.form ? event.target.form.requestSubmit() : edit(event.target);
  });

  const listening = new AbortController();
  const everywhere = { capture: true, signal: listening.signal };
  const press = (event) => {
    pressed = event.button === 0 && event.target.matches(".clustex :is(button, button *, input)");
  };
  // The click is sent after the release, in the same task.
  const release = () =>
    setTimeout(() => {
      pressed = false;
      if (stale) draw();
    });
  document.addEventListener("pointerdown", press, everywhere);
  document.addEventListener("pointerup", release, everywhere);
  document.addEventListener("pointercancel", release, everywhere);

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
  return () => {
    sized.disconnect();
    listening.abort();
  };
}

export default { render };
