package artifacts

import (
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// format is how a file is read, and how one client treats what it holds.
type format struct {
	kind string
	read func(*source) []*draft
	// loading gives a value of sdk.ArtifactUse.Loading, and fault says why the client passes it over. Either may be nil.
	loading func(*draft) string
	fault   func(*draft) string
	// hops is how deep the client follows imports.
	hops int
	// namedByPath is true if the client ignores the name in the front matter, and keepsNamesakes if it offers all of one name.
	namedByPath, keepsNamesakes bool
	// firstOnly is true if the client takes only one such file of a folder, and only one of the user's.
	firstOnly bool
	// standsInFor is a format whose file, in the project or above it, keeps the client from looking for this one.
	standsInFor *format
	// holdsSettings is true for a file that may switch other artifacts on or off.
	holdsSettings bool
}

var (
	instructions        = &format{kind: sdk.KindInstructions, read: readInstructions}
	firstInstructions   = &format{kind: sdk.KindInstructions, read: readInstructions, firstOnly: true}
	claudeMemory        = &format{kind: sdk.KindInstructions, read: readInstructions, hops: 4}
	claudeStandIn       = &format{kind: sdk.KindInstructions, read: readInstructions, hops: 4, standsInFor: claudeMemory}
	copilotInstructions = &format{kind: sdk.KindInstructions, read: readInstructions, hops: 4}
	geminiMemory        = &format{kind: sdk.KindInstructions, read: readInstructions, hops: 5}
	autoMemory          = &format{kind: sdk.KindInstructions, read: readMemory}
	claudeRule          = &format{kind: sdk.KindInstructions, read: readInstructions, loading: byPaths, hops: 4}
	borrowedClaudeRule  = &format{kind: sdk.KindInstructions, read: readInstructions, loading: byPaths}
	copilotRule         = &format{kind: sdk.KindInstructions, read: readInstructions, loading: byApplyTo}
	windsurfRule        = &format{kind: sdk.KindInstructions, read: readInstructions, loading: byTrigger}
	cursorRule          = &format{kind: sdk.KindInstructions, read: readInstructions, loading: byAlwaysApply, hops: 1}
	ignoredCursorRule   = &format{kind: sdk.KindInstructions, read: readInstructions, fault: isNoMDC}

	skill          = &format{kind: sdk.KindSkill, read: readSkill, loading: byInvocation}
	describedSkill = &format{kind: sdk.KindSkill, read: readSkill, fault: lacks("name", "description")}
	claudeSkill    = &format{kind: sdk.KindSkill, read: readSkill, loading: byClaudeListing, namedByPath: true}
	codexSkill     = &format{
		kind: sdk.KindSkill, read: readSkill, loading: byCodexPolicy, fault: lacks("description"), keepsNamesakes: true,
	}
	copilotSkill = &format{kind: sdk.KindSkill, read: readSkill, loading: byInvocation, fault: isRefusedByCopilot}
	vscodeSkill  = &format{kind: sdk.KindSkill, read: readSkill, loading: byInvocation, fault: breaksSpecification}

	command               = &format{kind: sdk.KindCommand, read: readPrompt, namedByPath: true}
	claudeCommand         = &format{kind: sdk.KindCommand, read: readPrompt, loading: byClaudeListing, namedByPath: true}
	borrowedClaudeCommand = &format{kind: sdk.KindCommand, read: readPrompt, loading: byDescription, namedByPath: true}
	subagent              = &format{kind: sdk.KindSubagent, read: readPrompt}
	describedSubagent     = &format{kind: sdk.KindSubagent, read: readPrompt, fault: lacks("name", "description")}

	hooks        = &format{kind: sdk.KindHook, read: readHooks}
	plugin       = &format{kind: sdk.KindPlugin, read: readPlugin}
	marketplace  = &format{kind: sdk.KindPlugin, read: readMarketplace}
	scriptPlugin = &format{kind: sdk.KindPlugin, read: readScriptPlugin}
	prefixRules  = &format{kind: sdk.KindPermissions, read: readPrefixRules}

	openCodeConfig = []*format{
		openCodePermissions,
		{kind: sdk.KindInstructions, read: readRemoteInstructions},
		{kind: sdk.KindCommand, read: readPromptsUnder("command", "template")},
		{kind: sdk.KindSubagent, read: readPromptsUnder("agent", "prompt")},
	}
)

var usualLoading = map[string]string{
	sdk.KindInstructions: sdk.LoadsAlways, sdk.KindSkill: sdk.LoadsListed, sdk.KindSubagent: sdk.LoadsListed,
	sdk.KindCommand: sdk.LoadsOnDemand,
	sdk.KindHook:    sdk.LoadsNoText, sdk.KindPlugin: sdk.LoadsNoText, sdk.KindPermissions: sdk.LoadsNoText,
}

func coversAllFiles(glob string) bool { return glob == "**" || glob == "**/*" }

func byPaths(d *draft) string {
	if paths := d.head.Get("paths").Texts(); len(paths) > 0 && !slices.Contains(paths, "**") {
		return sdk.LoadsOnDemand
	}
	return sdk.LoadsAlways
}

func byApplyTo(d *draft) string {
	if slices.ContainsFunc(splitList(d.head.Get("applyTo")), coversAllFiles) {
		return sdk.LoadsAlways
	}
	return listedIf(d.Description != "")
}

func byAlwaysApply(d *draft) string {
	if d.head.Get("alwaysApply").Text() == "true" {
		return sdk.LoadsAlways
	}
	return listedIf(d.Description != "" && len(d.head.Get("globs").Texts()) == 0)
}

func byTrigger(d *draft) string {
	trigger := d.head.Get("trigger").Text()
	if trigger == "always_on" {
		return sdk.LoadsAlways
	}
	return listedIf(trigger == "model_decision")
}

func byInvocation(d *draft) string {
	return listedIf(d.head.Get("disable-model-invocation").Text() != "true")
}

func byDescription(d *draft) string {
	return listedIf(d.Description != "" && byInvocation(d) == sdk.LoadsListed)
}

// byClaudeListing says how Claude Code lists an artifact.
// It does not list one that waits for a path, or a plugin's that has no description.
func byClaudeListing(d *draft) string {
	isDescribed := d.source.plugin == nil || d.Description != "" || d.head.Get("when_to_use").Text() != ""
	return listedIf(isDescribed && byInvocation(d) == sdk.LoadsListed && byPaths(d) == sdk.LoadsAlways)
}

var forbidsImplicitUse = lazyregexp.New(`(?m)^[^#\n]*\ballow_implicit_invocation:\s*false\b`)

func byCodexPolicy(d *draft) string {
	return listedIf(!slices.ContainsFunc(d.Files, func(file sdk.ArtifactFile) bool {
		return file.Name == "agents/openai.yaml" && forbidsImplicitUse().MatchString(file.Text)
	}))
}

func listedIf(isListed bool) string {
	if isListed {
		return sdk.LoadsListed
	}
	return sdk.LoadsOnDemand
}

func isNoMDC(*draft) string { return "a rule's file name must end in .mdc" }

func lacks(keys ...string) func(*draft) string {
	return func(d *draft) string {
		for _, key := range keys {
			if d.head.Get(key).Text() == "" {
				return "its front matter has no " + key
			}
		}
		return ""
	}
}

func isRefusedByCopilot(d *draft) string {
	switch {
	case d.head.IsAbsent():
		return "it has no front matter"
	case d.isRepaired:
		return "its front matter is not valid YAML; quote a value that holds a colon"
	case utf8.RuneCountInString(d.Description) > 1024:
		return "its description is longer than 1,024 characters"
	}
	return ""
}

var skillName = lazyregexp.New(`^[a-z0-9-]{1,64}$`)

func breaksSpecification(d *draft) string {
	switch fault := lacks("name", "description")(d); {
	case fault != "":
		return fault
	case !skillName().MatchString(d.DeclaredName):
		return "its name must be at most 64 lower-case letters, digits and hyphens"
	case d.DeclaredName != filepath.Base(d.folder):
		return "its name is not that of its folder"
	}
	return ""
}
