module example.com/bot

// Code from protoc-gen-go 1.36 needs at least Go 1.20 here, and this version of gRPC needs 1.25.
go 1.25.0

require (
	google.golang.org/grpc v1.82.1
	google.golang.org/protobuf v1.36.11
)
