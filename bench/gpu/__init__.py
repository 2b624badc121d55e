"""A GPU beside cuBLAS, with TF32 off. Sizes are drawn afresh, results are checked, and times are from CUDA events."""

import random

import torch

from bench.gpu import errors, products, routines, survey
from bench.gpu.timing import report
from bench.timing import summary


def run(options):
    torch.backends.cuda.matmul.allow_tf32 = False
    seed = random.randrange(10**6) if options.seed is None else options.seed
    print(f"{torch.cuda.get_device_name()}; peer: cuBLAS in PyTorch {torch.__version__}; seed {seed}")
    rng = random.Random(seed)
    for name, cases in (products.classes(rng) | routines.classes(rng) | survey.classes(rng)).items():
        if options.only.search(name):
            print(summary(name, [report(make(*arguments)) for make, *arguments in cases]), flush=True)
    if options.only.search("host time"):
        products.report_host_time()
    if options.only.search("errors"):
        errors.report()
