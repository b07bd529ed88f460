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

// harm is what worked before an apply and not after it. As an error, it says that the apply has been taken back.
type harm struct {
	cause string
	// actions has the ids of those that are to blame, if that is known.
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

// suspects spares the actions that only take tools away, if another has changed the server too.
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
