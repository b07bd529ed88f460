package measure

import (
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// addPrompts returns the weight of the list.
func (b *Builder) addPrompts(entries []sdk.RawJSON) int {
	prompts := b.parseOptional("prompts", entries, "name")
	for i, entry := range prompts {
		prompt := pick(entry, "name", "title", "description")
		prompt.Children = append(prompt.Children, entry.Get("arguments").As("arguments"))
		masked := b.add(sdk.Place{Pointer: indexPointer("prompts", i)}, prompt)
		arguments := []sdk.PromptArgument{}
		for _, argument := range masked.Get("arguments").Children {
			arguments = append(arguments, sdk.PromptArgument{
				Name:        argument.StringAt("name"),
				Description: argument.StringAt("description"),
				Required:    argument.Get("required").Text == "true",
			})
		}
		b.server.Prompts = append(b.server.Prompts, sdk.Prompt{
			Name: masked.StringAt("name"), Title: masked.StringAt("title"),
			Description: masked.StringAt("description"), Arguments: arguments,
		})
	}
	return weighList(prompts, "name", "description")
}

// addResources returns the weight of the list.
func (b *Builder) addResources(into *[]sdk.Resource, entries []sdk.RawJSON, list, uriKey string) int {
	resources := b.parseOptional(list, entries, uriKey)
	for i, entry := range resources {
		resource := pick(entry, "name", "title", "description")
		resource.Children = append(resource.Children, entry.Get(uriKey).As("uri"), entry.Get("mimeType").As("mime_type"))
		masked := b.add(sdk.Place{Pointer: indexPointer(list, i)}, resource)
		*into = append(*into, sdk.Resource{
			URI: masked.StringAt("uri"), Name: masked.StringAt("name"), Title: masked.StringAt("title"),
			Description: masked.StringAt("description"), MIMEType: masked.StringAt("mime_type"),
		})
	}
	return weighList(resources, uriKey, "name", "description")
}

// parseOptional parses a list without which the tools can still be measured.
func (b *Builder) parseOptional(list string, entries []sdk.RawJSON, key string) []jsontree.Node {
	trees, _, err := b.parseEntries(list, entries, key)
	if err != nil {
		b.Warn(err.Error())
	}
	if len(trees) == 0 && len(entries) > 0 {
		b.server.Unlisted = append(b.server.Unlisted, list)
	}
	return trees
}

// pick returns an object with the texts under keys, which are "" where the entry has none.
func pick(entry jsontree.Node, keys ...string) jsontree.Node {
	picked := jsontree.NewObject()
	for _, key := range keys {
		picked.Children = append(picked.Children, jsontree.NewString(entry.StringAt(key)).As(key))
	}
	return picked
}

func weighList(entries []jsontree.Node, keys ...string) int {
	list := jsontree.Node{Kind: jsontree.Array}
	for _, entry := range entries {
		list.Children = append(list.Children, pick(entry, keys...))
	}
	return tokens.Count(string(list.Compact()))
}
