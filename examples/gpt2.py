"""Generate text with GPT-2, written in NumPy, with its products run by NumPy, by pyblas, and by pyblas in int8.

pip install -e '.[examples]'
python examples/gpt2.py [a model's name on Hugging Face, or a folder] [--prompt TEXT] [--tokens N]
"""

import argparse
import json
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from threadpoolctl import threadpool_info, threadpool_limits
from tokenizers import Tokenizer

import pyblas

PROMPT = "The best way to multiply two matrices is"
SAMPLE = (  # the opening of the Declaration of Independence of the United States
    "When in the Course of human events, it becomes necessary for one people to dissolve the political bands which"
    " have connected them with another, and to assume among the powers of the earth, the separate and equal station"
    " to which the Laws of Nature and of Nature's God entitle them, a decent respect to the opinions of mankind"
    " requires that they should declare the causes which impel them to the separation. We hold these truths to be"
    " self-evident, that all men are created equal, that they are endowed by their Creator with certain unalienable"
    " Rights, that among these are Life, Liberty and the pursuit of Happiness."
)


def by_numpy(weights, bias):
    """Each of these three makes a layer: a function from x to x @ weights + bias."""
    return lambda x: x @ weights + bias


def in_float32(weights, bias):
    packed = pyblas.pack(weights)
    return lambda x: pyblas.matmul(x, packed) + bias


def quantise(x, axis):
    """int8 values, and for each line along `axis` the scale that restores them."""
    scales = abs(x).max(axis, keepdims=True, initial=1e-20) / 127
    return np.rint(x / scales).astype(np.int8), scales.ravel()


def in_int8(weights, bias):
    """A few of GPT-2's activations are so large that 8 bits would leave none for the rest.

    So a row of x becomes two rows of int8, the second for what the first lost. The weights are still read once.
    """
    integers, scales = quantise(weights, 0)
    packed = pyblas.pack(integers)

    def layer(x):
        coarse, step = quantise(x, 1)
        fine, small_step = quantise(x - coarse * step[:, None], 1)
        rows, row_scales = np.concatenate([coarse, fine]), np.concatenate([step, small_step])
        y = pyblas.qgemm(rows, packed, scale_a=row_scales, scale_b=scales)
        return y[: len(x)] + y[len(x) :] + bias

    return layer


def softmax(x):
    x = np.exp(x - x.max(-1, keepdims=True))
    return x / x.sum(-1, keepdims=True)


def gelu(x):
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


class Gpt2:
    def __init__(self, weights, config, make_layer, matmul):
        self.weights, self.config, self.matmul = weights, config, matmul
        names = [name.removesuffix(".weight") for name in weights if ".c_" in name and name.endswith(".weight")]
        self.layers = {name: make_layer(weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names}
        # What all embeddings share adds the same to every logit, which changes no probability.
        embeddings = weights["wte.weight"]
        self.head = make_layer((embeddings - embeddings.mean(0)).T, np.float32(0))

    def norm(self, name, x):
        x = x - x.mean(-1, keepdims=True)
        x = x / np.sqrt((x * x).mean(-1, keepdims=True) + self.config["layer_norm_epsilon"])
        return x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def attend(self, name, x, memory, start):
        end = start + len(x)
        parts = self.layers[f"{name}.c_attn"](x).reshape(len(x), 3, self.config["n_head"], -1).transpose(1, 2, 0, 3)
        memory[:, :, start:end] = parts[1:]
        queries, (keys, values) = parts[0], memory[:, :, :end]
        scores = self.matmul(queries, keys.mT) * queries.shape[-1] ** -0.5
        scores = np.where(np.tri(len(x), end, start, dtype=bool), scores, -np.inf)
        return self.layers[f"{name}.c_proj"](self.matmul(softmax(scores), values).swapaxes(0, 1).reshape(x.shape))

    def new_memory(self, length):
        """Room for the keys and values of so many tokens."""
        layers, heads, width = (self.config[name] for name in ("n_layer", "n_head", "n_embd"))
        return np.empty((layers, 2, heads, length, width // heads), np.float32)

    def states(self, tokens, memories, start):
        x = self.weights["wte.weight"][tokens] + self.weights["wpe.weight"][start : start + len(tokens)]
        for i, memory in enumerate(memories):
            x = x + self.attend(f"h.{i}.attn", self.norm(f"h.{i}.ln_1", x), memory, start)
            hidden = gelu(self.layers[f"h.{i}.mlp.c_fc"](self.norm(f"h.{i}.ln_2", x)))
            x = x + self.layers[f"h.{i}.mlp.c_proj"](hidden)
        return self.norm("ln_f", x)

    def generate(self, prompt, count):
        """Each new token is the likeliest one that does not repeat a pair of tokens."""
        tokens, memories, start = list(prompt), self.new_memory(len(prompt) + count), 0
        for _ in range(count):
            logits, start = self.head(self.states(tokens[start:], memories, start)[-1:])[0], len(tokens)
            logits[[second for first, second in pairwise(tokens) if first == tokens[-1]]] = -np.inf
            tokens.append(int(logits.argmax()))
        return tokens[len(prompt) :]

    def perplexity(self, tokens):
        chances = softmax(self.head(self.states(tokens[:-1], self.new_memory(len(tokens)), 0)))
        return np.exp(-np.log(chances[range(len(chances)), tokens[1:]]).mean())


def load(model):
    files = ["model.safetensors", "config.json", "tokenizer.json"]
    folder = Path(model if Path(model).is_dir() else snapshot_download(model, allow_patterns=files))
    weights = {name.removeprefix("transformer."): value for name, value in load_file(folder / files[0]).items()}
    return weights, json.loads((folder / files[1]).read_text()), Tokenizer.from_file(folder / files[2]).compile()


def timed(model, prompt, count):
    """The tokens, and how many came per second in the best of three runs."""
    seconds = []
    for _ in range(3):  # the first also compiles
        start = time.perf_counter()
        tokens = model.generate(prompt, count)
        seconds.append(time.perf_counter() - start)
    return tokens, count / min(seconds)


def main():
    parser = argparse.ArgumentParser(description="Generate text with NumPy's products and with pyblas's.")
    parser.add_argument("model", nargs="?", default="distilbert/distilgpt2")
    parser.add_argument("--prompt", default=PROMPT)
    parser.add_argument("--tokens", default=40, type=int)
    options = parser.parse_args()
    weights, config, tokenizer = load(options.model)
    prompt, sample = (tokenizer.encode(text).ids for text in (options.prompt, SAMPLE))
    if not (prompt and 0 < options.tokens <= config["n_positions"] - len(prompt)):
        parser.error(f"it takes a prompt, and from 1 token to as many as make {config['n_positions']} with it")
    threadpool_limits(pyblas.get_num_threads())
    kernels = ", ".join({library["architecture"] for library in threadpool_info() if "architecture" in library})
    print(f"{options.model} on {pyblas.get_num_threads()} threads; NumPy's kernels: {kernels}")

    results = {}
    for name, make_layer, matmul in [
        ("NumPy float32", by_numpy, np.matmul),
        ("pyblas float32", in_float32, pyblas.matmul),
        ("pyblas int8", in_int8, pyblas.matmul),
    ]:
        model = Gpt2(weights, config, make_layer, matmul)
        results[name] = *timed(model, prompt, options.tokens), model.perplexity(sample)
        print(f"\n{name}: {options.prompt + tokenizer.decode(results[name][0])!r}")
    print(f"\n{'':16}{'tokens/s':>9}{'speed-up':>10}{'perplexity':>12}   NumPy's tokens")
    expected, peer, _ = results["NumPy float32"]
    for name, (tokens, rate, perplexity) in results.items():
        same = np.cumprod(np.equal(tokens, expected)).sum()
        agreement = "all" if tokens == expected else f"the first {same}"
        print(f"{name:16}{rate:9.1f}{rate / peer:9.2f}x{perplexity:12.2f}   {agreement}")


if __name__ == "__main__":
    main()
