"""Carries notifications between replicas through NATS, in place of PostgreSQL's NOTIFY."""
