"""`scopa check-client`: plays a bot through set situations, on a real server behind a faulty proxy."""
