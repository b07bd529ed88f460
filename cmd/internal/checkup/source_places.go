package checkup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// declared identifies a tool by its name, or anything else that a server lists by its pointer.
type declared struct{ server, tool, pointer string }

// placeInSource moves findings to the line that declares their subject. It comes after the checks, so it cannot change what they say.
func (r *Result) placeInSource(ctx context.Context) error {
	trees := r.options.Sources.Trees
	if len(trees) == 0 {
		return nil
	}
	keys, sought := soughtIn(r.Inventory.Servers)
	found, err := source.Locate(ctx, trees, sought)
	if err != nil {
		return err
	}
	places, placed := map[declared]sdk.Location{}, 0
	for i, key := range keys {
		if found[i].File != "" {
			places[key], placed = found[i], placed+1
		}
	}
	if where := strings.Join(trees, " and "); placed == 0 && len(keys) > 0 {
		r.out.Warn("nothing that is listed was found in " + where + ", which is not checked itself; name the folder of the server's source")
	} else if placed < len(keys) && !r.options.Quiet {
		r.out.Notice("%d of %d tools and other texts were found in %s", placed, len(keys), where)
	}
	for _, findings := range [][]Finding{r.Findings, r.Waived} {
		for i, finding := range findings {
			if place, isFound := places[subjectOf(finding)]; isFound && !strings.HasPrefix(finding.Pointer, "/code/") {
				findings[i].File, findings[i].Line, findings[i].IsInSource = place.File, place.Line, true
			}
		}
	}
	return nil
}

func subjectOf(finding Finding) declared {
	if finding.Tool != "" {
		return declared{server: finding.Server, tool: finding.Tool}
	}
	steps := strings.SplitN(finding.Pointer, "/", 4)
	return declared{server: finding.Server, pointer: strings.Join(steps[:min(len(steps), 3)], "/")}
}

func soughtIn(servers []sdk.Server) (keys []declared, sought []source.Sought) {
	isRead := func(server sdk.Server) bool { return server.Code != nil && filepath.Ext(server.Config.File) == ".py" }
	for _, server := range slices.DeleteFunc(slices.Clone(servers), isRead) {
		add := func(tool, pointer, text string, names ...string) {
			keys = append(keys, declared{server.Name, tool, pointer})
			sought = append(sought, source.Sought{Server: server.Name, Names: names, Text: text})
		}
		for _, tool := range server.Tools {
			add(tool.Name, "", tool.Description, tool.Name)
		}
		for i, prompt := range server.Prompts {
			add("", fmt.Sprint("/prompts/", i), prompt.Description, prompt.Name)
		}
		for i, resource := range server.Resources {
			add("", fmt.Sprint("/resources/", i), resource.Description, resource.URI, resource.Name)
		}
		for i, template := range server.ResourceTemplates {
			add("", fmt.Sprint("/resource_templates/", i), template.Description, template.URI, template.Name)
		}
		if server.Instructions != "" {
			add("", "/instructions", server.Instructions)
		}
	}
	return keys, sought
}
