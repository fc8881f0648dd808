"""The ways in to the service. A transport deals with bytes, headers and status codes, and nothing else."""
