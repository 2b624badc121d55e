"""What other libraries' arrays need before their memory can be used as it stands."""

import sys
from typing import Any

from pyblas.jit.errors import Refusal


def is_on_gpu(value: Any) -> bool:
    return bool(getattr(value, "is_cuda", hasattr(type(value), "__cuda_array_interface__")))


def settled(value: Any, name: str, is_output: bool) -> Any:
    """`value`, unless it is a PyTorch tensor that means something other than what its memory holds."""
    torch = sys.modules.get("torch")
    if not (torch and isinstance(value, torch.Tensor)):
        return value
    if value.layout != torch.strided:
        raise Refusal(TypeError, f"{name} must be a dense tensor, not one of layout {value.layout}")
    if value.requires_grad:
        if torch.is_grad_enabled():
            raise Refusal(ValueError, f"{name} requires a gradient, which pyblas cannot record; use detach()")
        value = value.detach()
    if not is_output:
        return value.resolve_conj().resolve_neg()
    if value.is_conj() or value.is_neg():
        raise Refusal(ValueError, f"{name} is a lazily conjugated or negated view, which cannot be written")
    mark_written(value)
    return value


def mark_written(value: Any) -> None:
    """Raise a PyTorch tensor's version, so that autograd notices the write."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor) and not value.is_inference():
        torch.autograd.graph.increment_version(value)
