package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// FilterSetting is how a client hides tools without a proxy.
type FilterSetting struct {
	Client  string `json:"client"`
	Where   string `json:"where"`
	Setting string `json:"setting"`
}

// FilterSettings returns the setting of each client that loads the server and has one.
// If nothing says which client that is, it returns them all.
func (s *Server) FilterSettings(kept, hidden []string) []FilterSetting {
	names := map[string]string{}
	for _, use := range s.Uses {
		names[use.Client] = use.Name
	}
	if shape := s.entry.shape; len(names) == 0 && shape != nil && shape != &namedClient {
		names[shape.id] = s.entry.Key
	}
	var settings []FilterSetting
	for _, c := range clients {
		if name, loads := names[c.id]; loads || len(names) == 0 {
			settings = append(settings, c.filterSetting(cmp.Or(name, s.Name), kept, hidden))
		}
	}
	return slices.DeleteFunc(settings, func(setting FilterSetting) bool { return setting.Setting == "" })
}

func (c *client) filterSetting(server string, kept, hidden []string) FilterSetting {
	each := func(names []string, suffix string) string {
		var items []string
		for _, name := range names {
			items = append(items, string(jsonio.Encode(name))+suffix)
		}
		return strings.Join(items, ", ")
	}
	setting := FilterSetting{Client: c.id, Where: "the server's entry"}
	switch key, tools := c.filters.choose(hidden, kept); {
	case c.id == "claude-code":
		rules := each(c.ruleNames(server, hidden), "")
		setting.Where, setting.Setting = "settings.json", fmt.Sprintf(`"permissions": {"deny": [%s]}`, rules)
	case c.id == "opencode":
		setting.Where, setting.Setting = "opencode.json", fmt.Sprintf(`"tools": {%s}`, each(c.ruleNames(server, hidden), ": false"))
	case c.id == "amazon-q":
		setting.Where, setting.Setting = "the agent's file", fmt.Sprintf(`"tools": [%s]`, each(amazonQNames(server, kept), ""))
	case key != "":
		form := cmp.Or(map[string]string{"codex": "%s = [%s]", "goose": "%s: [%s]"}[c.id], `"%s": [%s]`)
		setting.Setting = fmt.Sprintf(form, key, each(tools, ""))
	}
	return setting
}
