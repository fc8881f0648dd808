"""`scopa check-client`: tests a bot on a real server, through a proxy that simulates failures."""
