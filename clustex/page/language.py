"""Features from pretrained models of English. They need `pip install "clustex[language]"`."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from clustex.errors import ClusTexError
from clustex.page.features import Batched

MINILM = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_LONGEST = 64  # word pieces; the start of a long text says what kind of text it is


def part_of_speech(text: str) -> str:
    """The commonest Penn Treebank tag among the text's words, by TextBlob's lexicon and rules.

    Parameters
    ----------
    text : str

    Returns
    -------
    str
        Such as "NNP", or "SYM" if there is no word.
    """
    tags = [tag for word, tag in _library("textblob.en").tag(text) if any(map(str.isalnum, word))]
    return Counter(tags).most_common(1)[0][0] if tags else "SYM"


def embedding(dimensions: int | None = 4, model: str = MINILM) -> Batched:
    """A feature that gives each token a sentence embedding.

    Parameters
    ----------
    dimensions : int or None
        How many of the page's principal components to keep. AutoClass counts each as evidence of
        its own, so a whole embedding (None) outweighs all other features.
    model : str
        A model on the Hugging Face hub, or a folder, with `tokenizer.json` and
        `onnx/model_quantized.onnx`. The default is downloaded once, and takes 23 MB.

    Returns
    -------
    Batched
        Give it as `features=["generic", {"meaning": embedding()}]`.
    """
    if dimensions is not None and (not isinstance(dimensions, int) or dimensions < 1):
        raise ClusTexError(f"dimensions must be a positive integer or None, not {dimensions!r}")
    return Batched(partial(_embed_page, dimensions, model))


def _embed_page(dimensions: int | None, model: str, tokens: Sequence[str]) -> np.ndarray:
    vectors = np.array([_embed(model, str(token)) for token in tokens], dtype=float)
    if dimensions is None:
        return vectors
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.svd(vectors, full_matrices=False).Vh[:dimensions]
    return (vectors @ axes.T).round(6)  # or rounding noise would part equal texts


@lru_cache(20_000)
def _embed(model: str, text: str) -> np.ndarray:
    # One text at a time: a quantised model's output depends on what else is in its batch.
    tokenizer, session = _load(model)
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    inputs = {wanted.name: given[wanted.name] for wanted in session.get_inputs()}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def _load(model: str) -> tuple[Any, Any]:
    if (folder := Path(model).expanduser()).is_dir():
        vocabulary, weights = (str(folder / name) for name in _FILES)
    else:
        vocabulary, weights = (
            _library("huggingface_hub").hf_hub_download(model, n) for n in _FILES
        )
    tokenizers = _library("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
    tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_LONGEST)
    runtime = _library("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # the texts are too short to share out
    return tokenizer.compile(), runtime.InferenceSession(weights, options)


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise ClusTexError(f'{name} is missing; pip install "clustex[language]"') from None
