"""Find every word's nearest neighbours in a model's embedding matrix, in float32 and in int8.

pip install -e '.[examples]'      # '.[examples,cuda]' to use a GPU too
python examples/similar_words.py [a model's name on Hugging Face, or a folder]
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open
from scipy.linalg.blas import sgemm
from threadpoolctl import threadpool_info, threadpool_limits

import pyblas

WORDS = ["king", "paris", "computer", "happy", "guitar", "tuesday"]
NEIGHBOURS = 10
BATCH = 2048  # words whose similarities to all others are held at once


def load(model):
    """The vocabulary, and its embeddings scaled to length 1."""
    folder = Path(
        model if Path(model).is_dir() else snapshot_download(model, allow_patterns=["model.safetensors", "vocab.txt"])
    )
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        vectors = weights.get_tensor("embeddings.word_embeddings.weight")
    words = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")[: len(vectors)]
    return words, vectors / np.sqrt(pyblas.dot(vectors, vectors, keepdims=True))


def quantise(vectors):
    """int8 vectors, and for each one the factor that restores its length."""
    integers = np.rint(vectors * (127 / abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
    return integers, (pyblas.dot(integers, integers) ** -0.5).astype(np.float32)


def multiplier(vectors, place):
    """A function from a range of words to their products with all words, and the seconds that took."""
    scores = np.zeros((BATCH, len(vectors)), np.int32 if vectors.dtype == np.int8 else np.float32)
    there, out = vectors, scores
    if place == "GPU":
        from numba import cuda

        there, out = cuda.to_device(vectors), cuda.to_device(scores)

    def multiply(start, stop):
        began = time.perf_counter()
        if place == "SciPy":  # the same product in its own layout, so that it copies nothing
            sgemm(1.0, vectors.T, vectors[start:stop].T, c=scores[: stop - start].T, trans_a=1, overwrite_c=1)
        else:
            pyblas.gemm(there[start:stop], there, out[: stop - start], trans_b=True)
        if place == "GPU":
            cuda.synchronize()
        seconds = time.perf_counter() - began
        if place == "GPU":
            out.copy_to_host(scores)
        return scores[: stop - start], seconds

    return multiply


def search(vectors, place, factors=1):
    """Each word's neighbours, nearest first; their similarities; and the seconds spent on products."""
    multiply, found, similarities, total = multiplier(vectors, place), [], [], 0.0
    multiply(0, BATCH)  # the first call compiles
    for start in range(0, len(vectors), BATCH):
        products, seconds = multiply(start, min(start + BATCH, len(vectors)))
        scores, total = np.multiply(products, factors, dtype=np.float32), total + seconds
        np.fill_diagonal(scores[:, start:], -np.inf)  # a word is not its own neighbour
        best = np.argpartition(scores, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
        found.append(best)
        similarities.append(np.take_along_axis(scores, best, 1))
    return np.concatenate(found), np.concatenate(similarities), total


def recall(found, expected):
    return (found[:, :, None] == expected[:, None, :]).any(axis=2).mean()


def has_gpu():
    return find_spec("numba_cuda") and __import__("numba.cuda").cuda.is_available()


def main():
    parser = argparse.ArgumentParser(description="Find similar words with float32 and int8 products.")
    parser.add_argument("model", nargs="?", default="sentence-transformers/all-MiniLM-L6-v2")
    words, vectors = load(parser.parse_args().model)
    integers, factors = quantise(vectors)
    print(f"{len(words)} words of {vectors.shape[1]} dimensions, on {pyblas.get_num_threads()} threads")
    kernels = {library["architecture"] for library in threadpool_info() if "architecture" in library}
    print("SciPy's kernels:", *kernels, "\n")

    with threadpool_limits(pyblas.get_num_threads()):
        expected, reference, peer = search(vectors, "SciPy")
    results = {}
    for place in ["CPU", "GPU"] if has_gpu() else ["CPU"]:
        results[place, "float32"] = search(vectors, place)
        results[place, "int8"] = search(integers, place, factors)

    for word in filter(words.__contains__, WORDS):
        for dtype in ("float32", "int8"):
            nearest = results["CPU", dtype][0][words.index(word), :6]
            print(f"{word:10}{dtype:9}{' '.join(words[i] for i in nearest)}")
    print(f"\n{'':16}{'products':>10}{'speed-up':>10}   share of SciPy's {NEIGHBOURS} nearest that were found")
    print(f"{'SciPy float32':16}{peer:9.3f}s")
    for (place, dtype), (found, similarities, seconds) in results.items():
        error = f", similarities within {abs(similarities - reference).max():.0e}" * (dtype == "float32")
        print(f"{place + ' ' + dtype:16}{seconds:9.3f}s{peer / seconds:9.2f}x   {recall(found, expected):.3%}{error}")


if __name__ == "__main__":
    main()
