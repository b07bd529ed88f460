package artifacts

import (
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// readRemoteInstructions records the instructions that a config names and that are not read: addresses, and files outside a project.
func readRemoteInstructions(s *source) []*draft {
	return s.readParts(func(file *configfile.File) []*draft {
		list := file.Root().Get("instructions")
		var imports []sdk.Import
		for _, element := range list.Elements() {
			target := element.Text()
			found := sdk.Import{Location: locate(file, element), Target: target, Remote: discover.IsURL(target)}
			found.Outside = !found.Remote && s.bound != "" && target != "" && (strings.HasPrefix(target, "~/") || !filepath.IsLocal(target))
			if found.Remote || found.Outside {
				imports = append(imports, found)
			}
		}
		if len(imports) == 0 {
			return nil
		}
		d := s.newPart("instructions", file.Line(list), list.Raw)
		d.Imports = imports
		return []*draft{d}
	})
}

// readPromptsUnder reads the commands or subagents that a config holds itself.
func readPromptsUnder(key, textKey string) func(*source) []*draft {
	return func(s *source) []*draft {
		return s.readParts(func(file *configfile.File) (drafts []*draft) {
			for _, entry := range file.Root().Get(key).Members() {
				if text := entry.Get(textKey); text.Text() != "" {
					d := s.newPart(key+"."+entry.Key, file.Line(entry), entry.Raw)
					d.setHead(entry)
					d.Name, d.DeclaredName = entry.Key, entry.Key
					d.addInlineCommands(text.Text(), 1)
					for i := range d.Scripts {
						d.Scripts[i].Line = file.Line(text)
					}
					drafts = append(drafts, d)
				}
			}
			return drafts
		})
	}
}

// readScriptPlugin reads a plugin that is a module of JavaScript, with the local modules that it loads.
func readScriptPlugin(s *source) []*draft {
	d := s.newDraft()
	d.DeclaredName = s.nameByPath()
	d.Name = d.DeclaredName
	if main := d.Files[0]; main.Form == sdk.FormText {
		(&caller{draft: d}).into(main.File).followCode("javascript", main.Text)
	}
	return []*draft{d}
}
