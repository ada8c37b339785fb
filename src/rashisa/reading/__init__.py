"""Does a model's surprisal predict reading times?"""
