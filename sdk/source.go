package sdk

import "embed"

// Source holds the Go files of this package, and sdktest, so that a new check can carry a copy and build without a network.
// A copy leaves out the tests, this file and schema.go.
//
//go:embed *.go sdktest/sdktest.go
var Source embed.FS
