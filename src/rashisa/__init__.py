"""How human-like are language models in Japanese?

Every __init__.py stays free of imports, so that a job's key covers only the modules that it uses.
"""
