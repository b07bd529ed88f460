package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// harm describes what worked before the edits and no longer does. It is returned as an error once the edits have been undone.
type harm struct {
	cause string
	// actions lists the ids of the actions that are to blame, if they are known.
	actions []string
}

func (h *harm) Error() string {
	return h.cause + "\nEvery file is as it was before. To leave an edit out, pass --disable-check ID, or pick the others with --action"
}

// harmOf returns nil if every config can still be read, and every edited server that worked still does.
func harmOf(actions []Action, before, after *checkup.Result) (found *harm) {
	for _, config := range after.Inventory.ConfigErrors {
		if !slices.ContainsFunc(before.Inventory.ConfigErrors, func(was sdk.ConfigError) bool { return was.File == config.File }) {
			return &harm{cause: "a config could not be read after the edit: " + config.Error}
		}
	}
	for _, server := range after.Inventory.Servers {
		hasWorked := slices.ContainsFunc(before.Inventory.Servers, func(was sdk.Server) bool {
			return was.Name == server.Name && was.Status == sdk.StatusOK
		})
		if ids := suspects(actions, server.Name); hasWorked && server.Status != sdk.StatusOK && ids != nil {
			cause := fmt.Sprintf("%s did not work after the edit (%s): %s", server.Name, strings.Join(ids, ", "), server.Error)
			found = cmp.Or(found, &harm{cause: cause})
			found.actions = append(found.actions, ids...)
		}
	}
	return found
}

// suspects returns the actions that may have broken a server.
// Those that only hide tools are left out if another action changed the server too.
func suspects(actions []Action, server string) (ids []string) {
	actions = lists.Filter(actions, func(action Action) bool { return slices.Contains(action.servers, server) })
	if others := lists.Filter(actions, func(action Action) bool { return action.suppose == nil }); len(others) > 0 {
		actions = others
	}
	for _, action := range actions {
		ids = append(ids, action.ID)
	}
	return ids
}
