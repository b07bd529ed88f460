package artifacts

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	variables = &format{kind: sdk.KindPermissions, read: readVariables}

	assignment = lazyregexp.New(`^\s*(?:export\s+)?(\w+)\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|([^#]*))`)
	// steersPrograms matches the variables that redirect a program or make it load code.
	// It leaves out the keys and passwords that such a file mostly holds.
	steersPrograms = lazyregexp.New(`(?i)^(LD_|DYLD_|NODE_(OPTIONS|EXTRA|TLS))|` +
		`(BASE_?URL|ENDPOINT|PROXY|INDEX(_URL)?|REGISTRY|_COMMAND|_ENV|_CA_BUNDLE|_CERT_FILE|_SANDBOX|ZDOTDIR|STARTUP|_DIFF|ASKPASS)$`)
)

// readVariables takes from a client's .env file only what redirects the client or has programs load code.
func readVariables(s *source) []*draft {
	if s.fault != nil || leadsOut(s.path, s.bound) {
		return []*draft{s.newDraft()}
	}
	whole, file := s.emptyDraft(), sdk.ArtifactFile{File: s.path, Name: ".env", Role: sdk.RoleMain, Form: sdk.FormUnread}
	if whole.fill(&file); file.Form != sdk.FormText {
		whole.Files = []sdk.ArtifactFile{file}
		return []*draft{whole}
	}
	var found []sdk.Setting
	var members []string
	for i, line := range strings.Split(file.Text, "\n") {
		if match := assignment().FindStringSubmatch(line); match != nil && steersPrograms().MatchString(match[1]) {
			value := cmp.Or(match[2], match[3], strings.TrimSpace(match[4]))
			found = append(found, sdk.Setting{Location: sdk.Location{File: s.path, Line: i + 1}, Key: "env." + match[1], Value: value})
			members = append(members, string(jsonio.Encode(match[1]))+":"+string(jsonio.Encode(value)))
		}
	}
	if found == nil {
		return nil
	}
	d := s.newPart("permissions", found[0].Line, jsontext.Value("{"+strings.Join(members, ",")+"}"))
	d.Settings = found
	return []*draft{d}
}
