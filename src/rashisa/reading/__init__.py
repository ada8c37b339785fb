"""Does a model's surprisal predict eye movements?"""
