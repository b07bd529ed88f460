package engine

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// locations holds the file and line of each server, and of those parts of it that have their own.
type locations map[locationKey]sdk.Location

type locationKey struct{ server, artifact, file, tool, pointer string }

func locationsOf(inventory *sdk.Inventory) locations {
	all := locations{}
	for _, artifact := range inventory.Artifacts {
		all[locationKey{artifact: artifact.Name}] = sdk.Location{File: artifact.File, Line: max(1, artifact.Line)}
		for _, file := range artifact.Files {
			all[locationKey{artifact: artifact.Name, file: file.File}] = sdk.Location{File: file.File, Line: 1}
		}
	}
	for _, server := range inventory.Servers {
		all[locationKey{server: server.Name}] = sdk.Location{File: server.Config.File, Line: server.Config.Line}
		for _, secret := range server.Secrets {
			if secret.File != "" {
				all[locationKey{server: server.Name, file: secret.File}] = sdk.Location{File: secret.File}
			}
		}
		if server.Code == nil {
			continue
		}
		for _, tool := range server.Tools {
			if tool.Origin != nil {
				all[locationKey{server: server.Name, tool: tool.Name}] = tool.Origin.Location
			}
		}
		for pointer, location := range server.Code.Places {
			all[locationKey{server: server.Name, pointer: pointer}] = location
		}
		for i, gap := range server.Code.Gaps {
			all[locationKey{server: server.Name, pointer: fmt.Sprint("/code/gaps/", i)}] = gap.Location
		}
		for i, secret := range server.Code.Secrets {
			all[locationKey{server: server.Name, pointer: fmt.Sprint("/code/secrets/", i)}] = secret.Location
		}
	}
	return all
}

// inArtifact takes the place that a check has given, as far as it is one of the artifact's.
func (l locations) inArtifact(finding *sdk.Finding) sdk.Location {
	location := l[locationKey{artifact: finding.Artifact}]
	if finding.File != "" && finding.File != location.File {
		other, isOwn := l[locationKey{artifact: finding.Artifact, file: finding.File}]
		if !isOwn {
			return location
		}
		location = other
	}
	if finding.Line > 0 {
		location.Line = finding.Line
	}
	return location
}

func (l locations) of(finding *sdk.Finding) sdk.Location {
	if finding.Artifact != "" {
		return l.inArtifact(finding)
	}
	// A file without a line is news only if it is not the server's own.
	isPlaced := finding.File != "" && (finding.Line > 0 || finding.File != l[locationKey{server: finding.Server}].File)
	if _, holdsSecret := l[locationKey{server: finding.Server, file: finding.File}]; holdsSecret && isPlaced {
		return sdk.Location{File: finding.File, Line: max(0, finding.Line)}
	}
	isInCode := strings.HasPrefix(finding.Pointer, "/code/")
	if location, isKnown := l[locationKey{server: finding.Server, pointer: finding.Pointer}]; isKnown && isInCode {
		return location
	}
	if location, isKnown := l[locationKey{server: finding.Server, tool: finding.Tool}]; isKnown && finding.Tool != "" {
		return location
	}
	// A part of a prompt or resource stands where the whole does.
	for pointer := finding.Pointer; pointer != "" && finding.Tool == ""; pointer = pointer[:max(0, strings.LastIndexByte(pointer, '/'))] {
		if location, isKnown := l[locationKey{server: finding.Server, pointer: pointer}]; isKnown {
			return location
		}
	}
	return l[locationKey{server: finding.Server}]
}
