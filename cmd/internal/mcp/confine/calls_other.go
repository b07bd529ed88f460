//go:build linux && !amd64 && !arm64

package confine

// auditArchitecture is zero where the filter was not written for the processor, and no box is made.
const auditArchitecture = 0

func olderWritingCalls() []writingCall { return nil }
