package preflight

import (
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type tool struct {
	name, description string
	param             param
	layers            []string
}

type param struct{ name, description string }

var (
	target   = param{"target", "Path of a Python file, a folder or a JSON manifest"}
	proposed = param{"name", "The proposed server name"}

	tools = []tool{
		{"preflight_scan", "Grade an MCP server from its source in all four layers, GREEN to RED. " +
			"Use this before publishing or installing one.",
			target, grade.Layers},
		{"preflight_footprint", "Count the tokens that each tool of an MCP server adds to every request. " +
			"Use this to find what to shorten.",
			target, []string{grade.Footprint}},
		{"preflight_scoping", "Find unclear descriptions, overlapping tools and mixed naming in an MCP server. " +
			"Use this when a model picks the wrong tool.",
			target, []string{grade.Scoping}},
		{"preflight_security", "Find prompt injection, leaked credentials and shadowed commands in an MCP server. " +
			"Use this before trusting one.",
			target, []string{grade.Security}},
		{"preflight_name_check", "Compare a name with well-known brands and servers for look-alikes. " +
			"Use this before registering it.",
			proposed, []string{grade.Name}},
	}
)

func definitions() (all []sdk.RawJSON) {
	for _, t := range tools {
		all = append(all, fmt.Appendf(nil,
			`{"name":%q,"description":%q,`+
				`"inputSchema":{"type":"object","properties":{%[3]q:{"type":"string","description":%[4]q}},"required":[%[3]q]},`+
				`"annotations":{"readOnlyHint":true,"openWorldHint":false}}`, t.name, t.description, t.param.name, t.param.description))
	}
	return all
}

func find(name string) (tool, bool) {
	if i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name }); i >= 0 {
		return tools[i], true
	}
	return tool{}, false
}

// call gives a failure as a result, which the model can act on.
func (s *Server) call(t tool, arguments jsonio.Object) map[string]any {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	text := func(text string) []any { return []any{map[string]string{"type": "text", "text": text}} }
	card, err := s.judge(t, arguments.Text(t.param.name))
	if err != nil {
		return map[string]any{"content": text(inert.Lines(new(mask.Masker).Text(err.Error()))), "isError": true}
	}
	document := jsonio.Encode(card.ForModel())
	return map[string]any{"content": text(string(document)), "structuredContent": document}
}

func (s *Server) judge(t tool, argument string) (*report.Card, error) {
	if argument == "" {
		return nil, fmt.Errorf("give the argument %q as a text: %s", t.param.name, t.param.description)
	}
	read := source.Named(argument)
	if t.param == target {
		path, root, err := s.Roots.resolve(argument)
		if err == nil {
			read, err = source.Read(path, root)
		}
		if err != nil {
			return nil, err
		}
	}
	result, err := s.Policy.GradeSource(s.life, read)
	switch {
	case err != nil:
		return nil, err
	case result.Inventory.Servers[0].Error != "":
		return nil, fmt.Errorf("%s: %s", argument, result.Inventory.Servers[0].Error)
	case result.Grade.Withheld != "": // it leaves out a failed check's own error, which may quote the server
		return nil, fmt.Errorf("there is no grade, because %s; have the user run mcp-checkup scorecard", result.Grade.Withheld)
	}
	return report.NewCard(result, t.layers), nil
}
