"""What a job needs: its cache key, work folder, device, log, progress and provenance."""
