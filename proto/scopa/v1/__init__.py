"""The messages and services of `scopa.v1`, generated from the .proto files beside them."""
