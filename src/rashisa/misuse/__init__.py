"""Do models confuse words as people do?"""
