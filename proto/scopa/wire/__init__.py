"""Engine values to messages and back, written once for the server and the clients. Not public API."""
