package probe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Query is a request, and the tools of which any is a right first choice. With none, it is right to choose none.
type Query struct {
	Text     string
	Expected []string
}

// Golden is a user's file of queries.
type Golden struct {
	Path    string
	Queries []Query

	numbers []int // of each query in the file
}

const goldenShape = "queries: [{query: TEXT, expected_tools: [NAME]}], with [] where no tool is right"

// ReadGolden reads mcp-xray's format.
func ReadGolden(path string) (*Golden, error) {
	data, err := configfile.ReadYAMLOrJSON(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Queries []jsonio.Object `json:"queries"`
	}
	if json.Unmarshal(data, &file) != nil && json.Unmarshal(data, &file.Queries) != nil || len(file.Queries) == 0 {
		return nil, &textfile.Error{Path: path, Err: errors.New("it lists no queries; write it as " + goldenShape)}
	}
	golden, masker, first := &Golden{Path: path}, llm.WithKeys(nil), map[string]int{}
	for i, entry := range file.Queries {
		query := Query{Text: masker.Text(strings.TrimSpace(cmp.Or(entry.Text("query"), entry.Text("prompt"))))}
		key := "expected_tools"
		if entry[key] == nil {
			key = "expected_tool"
		}
		if one := entry.Text(key); one != "" {
			query.Expected = []string{one}
		} else if json.Unmarshal(entry[key], &query.Expected) != nil {
			query.Text = ""
		}
		if query.Text == "" {
			fault := fmt.Errorf("query %d lacks its text or its expected tools; write it as %s", i+1, goldenShape)
			return nil, &textfile.Error{Path: path, Err: fault}
		}
		// A repeated query shares its answers, so counting it again would invent samples.
		if j, isRepeated := first[query.Text]; !isRepeated {
			first[query.Text] = len(golden.Queries)
			golden.Queries = append(golden.Queries, query)
			golden.numbers = append(golden.numbers, i+1)
		} else if !slices.Equal(slices.Sorted(slices.Values(query.Expected)), slices.Sorted(slices.Values(golden.Queries[j].Expected))) {
			fault := fmt.Errorf("query %d repeats query %d, but expects other tools; make them one", i+1, golden.numbers[j])
			return nil, &textfile.Error{Path: path, Err: fault}
		}
	}
	return golden, nil
}

// Check refuses a query that expects only tools which do not exist, as it could never pass. The word "none" expects no tool.
func (g *Golden) Check(tools []sdk.Tool) error {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	for i, query := range g.Queries {
		switch {
		case len(query.Expected) == 0 ||
			slices.ContainsFunc(query.Expected, func(name string) bool { return slices.Contains(names, name) }):
		case strings.EqualFold(query.Expected[0], "none"):
			g.Queries[i].Expected = nil
		default:
			hint := nearest.Hint(query.Expected[0], names)
			fault := fmt.Errorf("query %d expects %.80q, which is no tool here; %.300s", g.numbers[i], query.Expected[0], hint)
			return &textfile.Error{Path: g.Path, Err: fault}
		}
	}
	return nil
}
