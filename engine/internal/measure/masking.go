package measure

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func (b *Builder) maskConfig(config sdk.Config) sdk.Config {
	maskAt := func(pointer, text string, matches []mask.Match) string {
		b.noteSecrets(sdk.Place{Pointer: "/config" + pointer}, text, matches)
		return mask.Replace(text, matches)
	}
	masked := config
	secrets := b.masker.FindInArgs(append([]string{config.Command}, config.Args...))
	masked.Command = maskAt("/command", config.Command, secrets[0])
	masked.Args = make([]string, len(config.Args))
	for i, arg := range config.Args {
		masked.Args[i] = maskAt(indexPointer("args", i), arg, secrets[i+1])
	}
	masked.URL = maskAt("/url", config.URL, b.masker.FindInServerURL(config.URL))
	masked.Package = mask.Replace(config.Package, b.masker.FindInURL(config.Package))
	masked.Version, masked.Cwd = b.masker.Text(config.Version), b.masker.Text(config.Cwd)
	masked.Host = b.masker.URLPart(config.URL, config.Host)
	b.maskReach(&masked)
	masked.Query = []string{}
	for _, name := range config.Query {
		masked.Query = append(masked.Query, b.masker.URLPart(config.URL, name))
	}
	lists := []*[]string{&masked.Names, &masked.Env, &masked.Headers, &masked.Auth, &masked.AutoApprove}
	if config.Sandbox != nil {
		masked.Sandbox = new(*config.Sandbox)
		lists = append(lists, &masked.Sandbox.Read, &masked.Sandbox.Write, &masked.Sandbox.Hosts)
	}
	for _, names := range lists {
		*names = append([]string{}, *names...)
		for i, name := range *names {
			(*names)[i] = b.masker.Text(name)
		}
	}
	if config.Approvals != nil {
		masked.Approvals = map[string][]string{}
	}
	for client, names := range config.Approvals {
		for _, name := range names {
			masked.Approvals[client] = append(masked.Approvals[client], b.masker.Text(name))
		}
	}
	return masked
}

// maskTree returns tree without secrets, and notes where they were.
func (b *Builder) maskTree(tree jsontree.Node, place sdk.Place) jsontree.Node {
	members := secretMembers(&tree, "", "")
	if b.suspects = append(b.suspects, members...); members != nil {
		tree, _ = b.withoutSecretDefaults(tree, place.Tool, jsontree.NewPointer(place.Pointer))
	}
	if members == nil && b.isHarmless(&tree) {
		return tree
	}
	b.hasMasked = true
	walkTexts(tree, place, b.masker, func(text string, _ bool, place func() sdk.Place) {
		if matches := b.masker.Find(text); len(matches) > 0 {
			b.noteSecrets(place(), text, matches)
		}
	})
	return MaskedCopy(tree, "", "", b.masker)
}

// isHarmless reports whether no key and no string of a tree holds a secret.
func (b *Builder) isHarmless(tree *jsontree.Node) bool {
	if !b.isHarmlessText(tree.Key) || tree.Kind == jsontree.String && !b.isHarmlessText(tree.Text) {
		return false
	}
	for i := range tree.Children {
		if !b.isHarmless(&tree.Children[i]) {
			return false
		}
	}
	return true
}

func (b *Builder) isHarmlessText(text string) bool {
	if text == "" || b.harmless[text] {
		return true
	}
	if b.masker.Find(text) != nil {
		return false
	}
	const mostRemembered = 10_000
	if len(b.harmless) < mostRemembered {
		b.harmless[text] = true
	}
	return true
}

// secretMembers takes the two nearest keys above the tree, which an item of a list keeps as its own.
func secretMembers(tree *jsontree.Node, owner, key string) (values []string) {
	if tree.Key != "" {
		owner, key = key, tree.Key
	}
	if tree.Kind == jsontree.String && mask.IsSecretMember(owner, key, tree.Text) {
		return []string{tree.Text}
	}
	for i := range tree.Children {
		values = append(values, secretMembers(&tree.Children[i], owner, key)...)
	}
	return values
}

// withoutSecretDefaults copies only the nodes that lead to one.
func (b *Builder) withoutSecretDefaults(tree jsontree.Node, tool string, pointer jsontree.Pointer) (masked jsontree.Node, isChanged bool) {
	for i, child := range tree.Children {
		isDefault := child.Key == "default" && child.Kind == jsontree.String
		isSecret := isDefault && mask.IsSecretDefault(tree.Key, child.Text) && len(Proven(b.masker.Find(child.Text))) == 0
		if !isSecret && child.Children == nil {
			continue
		}
		below := pointer.Below(tree.Step(i))
		if isSecret {
			place := sdk.Place{Tool: tool, Pointer: b.masker.Text(below.String())}
			b.noteSecrets(place, child.Text, []mask.Match{{End: len(child.Text), Kind: "credential"}})
			child.Text = mask.Placeholder
		} else if child, isSecret = b.withoutSecretDefaults(child, tool, below); !isSecret {
			continue
		}
		if !isChanged {
			tree.Children, isChanged = slices.Clone(tree.Children), true
		}
		tree.Children[i] = child
	}
	return tree, isChanged
}

// MaskedCopy masks keys and values. owner and key name the two members that the tree stands in, or are "".
func MaskedCopy(tree jsontree.Node, owner, key string, masker *mask.Masker) jsontree.Node {
	if tree.Key != "" {
		owner, key, tree.Key = key, tree.Key, masker.Text(tree.Key)
	}
	if tree.Kind == jsontree.String && mask.IsSecretMember(owner, key, tree.Text) {
		tree.Text = mask.Placeholder
	} else if tree.Kind == jsontree.String {
		tree.Text = masker.Text(tree.Text)
	}
	tree.Children = slices.Clone(tree.Children)
	for i, child := range tree.Children {
		tree.Children[i] = MaskedCopy(child, owner, key, masker)
	}
	return tree
}

var (
	standIn = lazyregexp.New(`(?i)example|x{4}|\*{3}|\.{3}|your|placeholder|change.?me|[<{$]|123456789|abcdefghi|` +
		`^(?:my)?(?:pass|passwd|password|pwd|secret|postgres|root|guest|user|true|false|\d{0,4})$`)
	// A config may well hold a weak password, but in a description it is an example.
	exampleWord = lazyregexp.New(`^[a-z_]{1,16}\d{0,4}$`)

	// In a chosen password, "your" may be only four of its letters.
	your      = lazyregexp.New(`(?i)your`)
	yourThing = lazyregexp.New(`(?i)your(?:[ _.-]|\w*(?:pass|pwd|secret|key|token|here))`)

	template      = lazyregexp.New(`<.*>|\{.*\}`)
	templateMarks = strings.NewReplacer("<", "_", "{", "_", "$", "_")
)

// IsPlaceholder reports whether a secret reads like a stand-in.
func IsPlaceholder(text string, match mask.Match, isProse bool) bool {
	value := text[match.Start:match.End]
	if match.Kind == "credential" && !template().MatchString(value) {
		value = templateMarks.Replace(value) // inside a password they are only characters
	}
	if match.Kind == "credential" && !yourThing().MatchString(value) {
		value = your().ReplaceAllString(value, "_word_")
	}
	return standIn().MatchString(value) || isProse && match.Kind == "connection_string" && exampleWord().MatchString(value)
}

// Proven leaves out what is masked only to be safe.
func Proven(matches []mask.Match) []mask.Match {
	return slices.DeleteFunc(slices.Clone(matches), func(match mask.Match) bool { return match.Doubtful })
}

func (b *Builder) noteSecrets(place sdk.Place, text string, matches []mask.Match) {
	isAdvertised := !strings.HasPrefix(place.Pointer, "/config/")
	for _, match := range Proven(matches) {
		secret := sdk.Secret{Place: place, Kind: match.Kind, Placeholder: IsPlaceholder(text, match, isAdvertised)}
		if last := len(b.server.Secrets) - 1; last < 0 || b.server.Secrets[last] != secret {
			b.server.Secrets = append(b.server.Secrets, secret)
		}
	}
}
