package runfolder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// PhasesFile lists the dumps of the phases.
const PhasesFile = "phases.yaml"

// File is a file's content, and its path in a folder.
type File struct {
	Name    string
	Content []byte
}

type dump struct {
	ServerName        string        `json:"serverName"`
	ServerVersion     string        `json:"serverVersion,omitempty"`
	ProtocolVersion   string        `json:"protocolVersion,omitempty"`
	ServerInfo        sdk.RawJSON   `json:"serverInfo,omitempty"`
	Capabilities      jsonio.Object `json:"capabilities,omitempty"`
	Instructions      string        `json:"instructions,omitempty"`
	Tools             []sdk.RawJSON `json:"tools"`
	Prompts           []sdk.RawJSON `json:"prompts"`
	Resources         []sdk.RawJSON `json:"resources"`
	ResourceTemplates []sdk.RawJSON `json:"resourceTemplates"`
}

// Dump returns a surface with every key in the server's order, and with its secrets masked.
func Dump(name string, server collect.Result, surface *engine.Surface) ([]byte, error) {
	masked, err := maskJSON(jsonio.Encode(dump{
		name, server.Identity().Version, surface.Protocol, server.Info, server.Capabilities, surface.Instructions,
		surface.Tools, surface.Prompts, surface.Resources, surface.ResourceTemplates,
	}), cmp.Or(server.Source.Masker, &mask.Masker{}))
	if err != nil {
		return nil, fmt.Errorf("the surface of %s cannot be saved: %w", name, err)
	}
	return inert.JSON(masked)
}

func maskJSON(value sdk.RawJSON, masker *mask.Masker) (sdk.RawJSON, error) {
	var masked bytes.Buffer
	tolerant := []jsontext.Options{jsonio.Lenient}
	decoder, encoder := jsontext.NewDecoder(bytes.NewBuffer(value), tolerant...), jsontext.NewEncoder(&masked, tolerant...)
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return masked.Bytes(), nil
		}
		if token.Kind() == '"' {
			text := token.String()
			at := decoder.StackPointer()
			parent, length := decoder.StackIndex(decoder.StackDepth())
			if parent == '[' {
				at = at.Parent()
			}
			if isKey := parent == '{' && length%2 == 1; !isKey && mask.IsSecretMember(at.Parent().LastToken(), at.LastToken(), text) {
				text = mask.Placeholder
			}
			token = jsontext.String(masker.Text(text))
		}
		if err = cmp.Or(err, encoder.WriteToken(token)); err != nil {
			return nil, err
		}
	}
}

var notInFileName = lazyregexp.New(`[^\w-]+`)

// safeName makes a part of a file's name from any text.
func safeName(text string) string {
	return fmt.Sprintf("%.60s", cmp.Or(strings.Trim(notInFileName().ReplaceAllString(text, "-"), "-"), "unnamed"))
}

// Dumps returns tools.json, or else a dump of each phase and the list of them.
func Dumps(name string, server collect.Result) ([]File, error) {
	if server.Phases == nil {
		content, err := Dump(name, server, server.Source.Surface)
		return []File{{"tools.json", content}}, err
	}
	var files []File
	list, taken := []byte("phases:\n"), map[string]bool{}
	for _, phase := range server.Phases {
		content, err := Dump(name, server, phase.Surface)
		if err != nil {
			return nil, err
		}
		stem := safeName(phase.Name)
		for n := 2; taken[strings.ToLower(stem)]; n++ {
			stem = fmt.Sprint(safeName(phase.Name), "-", n)
		}
		files, taken[strings.ToLower(stem)] = append(files, File{stem + ".json", content}), true
		list = fmt.Appendf(list, "  %q: %s.json\n", phase.Name, stem)
	}
	return append(files, File{PhasesFile, list}), nil
}
