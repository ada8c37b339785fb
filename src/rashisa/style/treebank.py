"""The treebank reader, under its public name. The negation study reads treebanks too."""

from rashisa.text.treebank import Tree, read_trees

__all__ = ["Tree", "read_trees"]
