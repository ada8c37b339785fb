"""Morphology, and the alignment of spans."""
