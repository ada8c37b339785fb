"""The survey study: how well can a model reproduce the distribution of a group's answers?"""
