"""Language models: loading, the forest, scoring, tuning and generation."""
