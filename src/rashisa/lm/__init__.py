"""Language models: loading, prefix trees, scoring, tuning and generation."""
