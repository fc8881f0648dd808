"""How clients reach the service. A transport deals only with bytes, headers and status codes."""
