"""Does generated text read as human?"""
