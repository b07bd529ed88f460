package sdk

import "embed"

// Source holds this package and sdktest, so that a new check can carry a copy and build without a network.
//
//go:embed artifact.go call.go check.go code.go design.go doc.go finding.go guest.go inventory.go model.go
//go:embed conduct.go reach.go release.go script.go text.go tool.go usage.go sdktest/sdktest.go
var Source embed.FS
