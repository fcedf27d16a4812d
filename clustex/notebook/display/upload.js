// A button that sends a file in pieces: Jupyter's server hangs up on a message of over 10 MB.

const PIECE = 1_000_000; // bytes

function render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-button";
  button.textContent = model.get("caption");
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  el.append(button, input);

  async function send(file) {
    const { name, size } = file;
    // Python refuses a file that is too large by its size alone.
    const content = size > model.get("limit") ? new ArrayBuffer(0) : await file.arrayBuffer();
    for (let start = 0; start === 0 || start < content.byteLength; start += PIECE) {
      model.send({ name, size, start }, undefined, [content.slice(start, start + PIECE)]);
    }
  }

  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    if (!file) return;
    send(file)
      .catch(() => model.send({ name: file.name, unreadable: true }))
      .finally(() => (input.value = "")); // so that the same file can be sent again
  });
}

export default { render };
