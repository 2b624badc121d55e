"""How one front-end function becomes a public routine, callable from Python and from `@njit` code."""
