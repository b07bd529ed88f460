package artifact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maskSecrets masks every text of an artifact, and notes where its files and settings hold a secret.
func maskSecrets(a *sdk.Artifact) {
	masker := &mask.Masker{}
	for _, setting := range a.Settings {
		name := setting.Key[strings.LastIndexByte(setting.Key, '.')+1:]
		if strings.Contains(setting.Key, "env.") || mask.FindNamed(name, setting.Value) != nil {
			masker.Learn(name, setting.Value)
		}
	}
	a.Secrets = nil
	// The lines of a part of a settings file are not those of the file, so there the settings and commands give the places.
	isPart := a.Kind == sdk.KindHook || a.Kind == sdk.KindPermissions
	for i := range a.Files {
		file := &a.Files[i]
		found := withAssignmentsProven(file.Text, masker.Find(file.Text))
		if !isPart || file.Role != sdk.RoleMain {
			noteSecrets(a, sdk.Location{File: file.File, Line: 1}, file.Text, found, func(match mask.Match) bool {
				return isSample(file.Text, match, isProse(a, *file), file.Role)
			})
		}
		file.Text = maskKeepingLines(file.Text, found)
	}
	maskValue := func(place sdk.Location, name string, value *string) {
		if text := name + *value; isPart {
			secrets := new(mask.Masker).FindInArg([]string{text}, 0)
			noteSecrets(a, place, strings.ReplaceAll(text, "\n", " "), secrets, func(match mask.Match) bool {
				return measure.IsPlaceholder(text, match, false)
			})
		}
		*value = masker.Text(*value)
	}
	a.Settings, a.Rules, a.Imports, a.Uses = slices.Clone(a.Settings), slices.Clone(a.Rules), slices.Clone(a.Imports), slices.Clone(a.Uses)
	for i, setting := range a.Settings {
		maskValue(setting.Location, setting.Key[strings.LastIndexByte(setting.Key, '.')+1:]+"=", &a.Settings[i].Value)
	}
	for i, rule := range a.Rules {
		maskValue(rule.Location, "", &a.Rules[i].Text)
		a.Rules[i].Pattern = masker.Text(rule.Pattern)
	}
	for i, script := range a.Scripts {
		maskValue(script.Location, "", &a.Scripts[i].Text)
	}
	for i := range a.Imports {
		a.Imports[i].Target = masker.Text(a.Imports[i].Target)
	}
	for i := range a.Problems {
		a.Problems[i].Message = masker.Text(a.Problems[i].Message)
	}
	for i := range a.Uses {
		a.Uses[i].Name, a.Uses[i].Reason = masker.Text(a.Uses[i].Name), masker.Text(a.Uses[i].Reason)
	}
	a.Name, a.DeclaredName, a.Description = masker.Text(a.Name), masker.Text(a.DeclaredName), masker.Text(a.Description)
	// Front matter that is nested too deeply for this is still in its file's text.
	tree, err := jsontree.Parse(a.FrontMatter)
	if a.FrontMatter = nil; err == nil && tree.Kind == jsontree.Object {
		a.FrontMatter = measure.MaskedCopy(tree, "", "", masker).Compact()
	}
}

var (
	madeUp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)abc123|123abc|a1b2c3|abcdef|123456`)
	})
	callsItSample = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:example|sample|bad|wrong|fake|dummy|insecure|vulnerable|hard-?coded)\b|❌`)
	})
)

// isSample tells the keys that manuals show from real ones.
// A value in the shape of a vendor's key counts as a sample only if its own letters show that.
func isSample(text string, match mask.Match, isProse bool, role string) bool {
	if measure.IsPlaceholder(text, match, true) || madeUp().MatchString(text[match.Start:match.End]) {
		return true
	}
	const shortestKey = 100 // bytes, with its markers
	if match.Kind == "private_key" {
		return match.End-match.Start < shortestKey
	}
	// A bundle holds the public keys of other people's libraries, under names such as apiKey.
	const longestLine = 1000
	before, after := text[max(0, match.Start-longestLine):match.Start], text[match.End:min(len(text), match.End+longestLine)]
	after, _, _ = strings.Cut(after, "\n")
	if match.Kind == "credential" && len(before)-strings.LastIndexByte(before, '\n')+len(after) > longestLine {
		return true
	}
	if !isProse || match.Kind != "credential" && match.Kind != "connection_string" {
		return false
	}
	const nearby = 100 // bytes
	return role == sdk.RoleBeside || callsItSample().MatchString(text[max(0, match.Start-nearby):match.Start])
}

// withAssignmentsProven holds NAME=value to the standard of a config, where a generated value under a secret's name is no guess.
func withAssignmentsProven(text string, found []mask.Match) []mask.Match {
	for i, match := range found {
		if !match.Doubtful || !strings.HasSuffix(text[:match.Start], "=") {
			continue
		}
		const longestName = 100
		before := text[max(0, match.Start-longestName):match.Start]
		name := before[strings.LastIndexAny(before, " \t\n`\"'")+1:]
		value := text[match.Start:match.End]
		if inConfig := measure.Proven(new(mask.Masker).FindInArg([]string{name + value}, 0)); len(inConfig) > 0 && isGenerated(value) {
			found[i].Kind, found[i].Doubtful = inConfig[0].Kind, false
		}
	}
	return found
}

// isGenerated leaves out code, such as password=args.password.
func isGenerated(value string) bool {
	return len(value) >= 16 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, ".([")
}

// noteSecrets records secrets. place is where the text starts.
func noteSecrets(a *sdk.Artifact, place sdk.Location, text string, found []mask.Match, isStandIn func(mask.Match) bool) {
	counted := 0
	for _, match := range measure.Proven(found) {
		place.Line, counted = place.Line+strings.Count(text[counted:match.Start], "\n"), match.Start
		secret := sdk.Secret{Kind: match.Kind, Placeholder: isStandIn(match), File: place.File, Line: place.Line}
		if len(a.Secrets) == 0 || a.Secrets[len(a.Secrets)-1] != secret {
			a.Secrets = append(a.Secrets, secret)
		}
	}
}

// maskKeepingLines masks secrets without changing the numbers of later lines, even after a key of several lines.
func maskKeepingLines(text string, secrets []mask.Match) string {
	if len(secrets) == 0 {
		return text
	}
	var masked strings.Builder
	end := 0
	for _, secret := range secrets {
		lineBreaks := strings.Repeat("\n", strings.Count(text[secret.Start:secret.End], "\n"))
		masked.WriteString(text[end:secret.Start] + mask.Placeholder + lineBreaks)
		end = secret.End
	}
	return masked.String() + text[end:]
}
