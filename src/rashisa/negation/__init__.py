"""Does a benchmark test negation at all?"""
