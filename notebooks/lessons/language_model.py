"""The language model of lesson 11, or the answers that it gave when the lesson was written."""

import json
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"
STORED = Path(__file__).with_name("language_model.jsonl")
_LONGEST = 120  # tokens in a reply


class Reply(NamedTuple):
    text: str
    tokens_read: int
    tokens_written: int
    seconds: float  # of one processor core


class LanguageModel:
    """Replies to conversations. Unless it is `live`, it knows only the stored ones."""

    def __init__(self, live: bool = False, name: str = NAME) -> None:
        self.name, self.live = name, live and all(map(find_spec, ["torch", "transformers"]))
        self._lacks_extra = live and not self.live
        self._replies: dict[tuple[str, ...], Reply] = {}
        if self.live:
            self._load()
            return
        for line in STORED.read_text("utf-8").splitlines():
            stored = json.loads(line)
            self.name = stored["model"]
            self._replies[tuple(stored["turns"])] = Reply(**stored["reply"])

    def __repr__(self) -> str:
        if self.live:
            return f"Running {self.name} on this machine."
        cause = 'The extra "llm" is not installed. ' if self._lacks_extra else ""
        return f"{cause}No model is running: these are stored replies of {self.name}."

    def reply(self, *turns: str) -> Reply:
        """The next turn of a conversation in which you and the model alternate, you first."""
        if turns not in self._replies:
            if not self.live:
                raise LookupError(
                    "no reply to this is stored; install the extra, and use live=True"
                )
            self._replies[turns] = self._generate(turns)
        return self._replies[turns]

    def store(self) -> None:
        """Replace the stored replies with those given so far."""
        lines = [
            json.dumps({"model": self.name, "turns": turns, "reply": reply._asdict()}) + "\n"
            for turns, reply in self._replies.items()
        ]
        STORED.write_text("".join(lines), "utf-8")

    def _load(self) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self._tokenizer: Any = AutoTokenizer.from_pretrained(self.name)
        self._model: Any = AutoModelForCausalLM.from_pretrained(self.name, dtype=torch.float32)

    def _generate(self, turns: tuple[str, ...]) -> Reply:
        messages = [
            {"role": "assistant" if number % 2 else "user", "content": turn}
            for number, turn in enumerate(turns)
        ]
        given = self._tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        read, start = given["input_ids"].shape[1], time.process_time()
        written = self._model.generate(**given, max_new_tokens=_LONGEST, do_sample=False)[0, read:]
        text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Reply(text, read, len(written), round(time.process_time() - start, 1))
