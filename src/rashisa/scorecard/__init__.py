"""Every study's measure of each model, side by side. The measures belong to the studies."""
