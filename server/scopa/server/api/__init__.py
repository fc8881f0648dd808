"""One handler for each RPC. Handlers do not depend on a transport: they take a call and a request."""
