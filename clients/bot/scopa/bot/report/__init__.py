"""A ladder's results as sentences, JSON, CSV and an HTML page. It is no part of the public API."""
