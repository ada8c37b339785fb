"""How should a model learn answer distributions?"""
