"""The front ends of the array interface: generic over dtype, and taking any strides as they are."""
