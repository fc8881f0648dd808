"""One handler for each RPC. Handlers know no transport: they take a call and a request."""
