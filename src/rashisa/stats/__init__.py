"""Intervals and mixed models."""
