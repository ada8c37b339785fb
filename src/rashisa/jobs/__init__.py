"""What a rule needs: its key, work folder, device, log, progress and provenance."""
