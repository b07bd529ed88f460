package gatewayfile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// sandbox reads a server's key of that name. It returns nil if the server is not to be confined.
func (s *Server) sandbox(f *File, isRemote bool) (*discover.Sandbox, error) {
	table, isTable := s.Sandbox.(map[string]any)
	switch {
	case s.Sandbox == nil || s.Sandbox == false:
		return nil, nil
	case !isTable && s.Sandbox != true:
		return nil, errors.New(`its sandbox is neither true nor a table; write it as sandbox = { write = ["notes"] }`)
	case isRemote:
		return nil, errors.New("a server at a url runs elsewhere, so it cannot be confined; remove its sandbox")
	}
	box := &discover.Sandbox{
		Variables: slices.Sorted(maps.Keys(s.Env)), Name: s.Name, Gateway: f.Path, Keeps: []string{f.Path, f.Spine.AuditDB},
	}
	lists := map[string]*[]string{"read": &box.Read, "write": &box.Write, "hosts": &box.Hosts}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		switch list := lists[key]; {
		case list != nil:
			if *list = textsOf(table[key]); *list == nil {
				return nil, fmt.Errorf(`sandbox.%s is not a list of texts; write it as %[1]s = ["..."]`, key)
			}
		case key == "memory_mb":
			megabytes, _ := table[key].(int64)
			if box.MemoryMB = int(min(megabytes, math.MaxInt32)); megabytes < 1 {
				return nil, errors.New("sandbox.memory_mb must be a whole number from 1")
			}
		default:
			return nil, fmt.Errorf("unknown key %q; %s", "sandbox."+key, nearest.Hint(key, []string{"read", "write", "hosts", "memory_mb"}))
		}
	}
	return box, confined.CheckHosts(box)
}

// textsOf returns nil unless the value is a list of texts, none of them empty.
func textsOf(value any) []string {
	items, isList := value.([]any)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i], _ = item.(string)
	}
	if !isList || slices.Contains(texts, "") {
		return nil
	}
	return texts
}
