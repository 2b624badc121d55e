"""Operations on checked views, written once for every device. Only the kernels below them differ."""
