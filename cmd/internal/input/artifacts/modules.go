package artifacts

import (
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

var (
	localModule  = lazyregexp.New(`\b(?:from|import|require)\s*\(?\s*["'` + "`" + `](\.\.?(?:/[^"'\n` + "`" + `]*)?)["'` + "`]")
	pythonImport = lazyregexp.New(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[\w., \t*]+)|` +
		`(?:import_module|__import__)\(\s*["']([\w.]+)`)
	startsProcess = lazyregexp.New(`\b(subprocess|system|popen|Popen|exec\w*|spawn\w*|fork|run_path)\b`)
	quotedText    = lazyregexp.New(`"[^"\n]*"|'[^'\n]*'|` + "`[^`\n]*`")
)

// followCode adds what a script loads or starts.
func (c *caller) followCode(language, text string) {
	switch language {
	case "shell", "powershell":
		c.followShell(text)
		return
	case "python":
		c.followPython(text)
	case "javascript":
		c.followJavaScript(text)
	}
	if c.isAsked && !isSkipped(text) || !startsProcess().MatchString(text) {
		return
	}
	for line := range strings.Lines(text) {
		for _, quoted := range quotedText().FindAllString(line, -1) {
			if inner := quoted[1 : len(quoted)-1]; strings.Contains(inner, " ") {
				if startsProcess().MatchString(line) {
					c.followLine(inner)
				}
			} else {
				c.followWord(strings.TrimPrefix(inner, "/"), mention{})
			}
		}
		c.at.Line++
	}
}

func (c *caller) followJavaScript(text string) {
	for _, found := range localModule().FindAllStringSubmatch(text, -1) {
		base := filepath.Join(c.here, found[1])
		for _, name := range []string{
			base, base + ".js", base + ".ts", base + ".cjs", base + ".mjs", strings.TrimSuffix(base, ".js") + ".ts",
			filepath.Join(base, "index.js"), filepath.Join(base, "index.ts"),
		} {
			if _, isAllowed := c.boundOf(name); !isAllowed && c.tellOfOutside(found[1], name) {
				break
			}
			how := mention{language: "javascript"}
			if store.HasExtension(name, ".css", ".svg", ".html", ".md", ".txt") {
				how = mention{} // a bundler's asset
			}
			c.followFile(name, how)
		}
	}
}

func (c *caller) followPython(text string) {
	// A script may add the folder above to its path.
	roots := []string{c.here, c.entry}
	if strings.Contains(text, "sys.path") {
		roots = append(c.starts(), c.entry, filepath.Dir(c.here), filepath.Join(c.here, "lib"))
	}
	for _, found := range pythonImport().FindAllStringSubmatch(text, -1) {
		from := found[1]
		if from != "" {
			c.followModule(from, roots)
			if !strings.HasSuffix(from, ".") {
				from += "."
			}
		}
		for name := range strings.SplitSeq(strings.Trim(found[2]+found[3], "()"), ",") {
			if words := strings.Fields(name); len(words) > 0 {
				c.followModule(from+words[0], roots)
			}
		}
	}
}

// followModule adds a module of Python, with the packages that it lies in.
func (c *caller) followModule(name string, roots []string) {
	rest := strings.TrimLeft(name, ".")
	if dots := len(name) - len(rest); dots > 0 {
		roots = []string{filepath.Join(c.here, strings.Repeat("../", dots-1))}
	}
	for _, base := range roots {
		for part := range strings.SplitSeq(rest, ".") {
			if base == "" || !c.mayLookUp() {
				break
			}
			base = filepath.Join(base, part)
			if c.followFile(base+".py", mention{}); !store.IsTaken(base) {
				break
			}
			c.followFile(filepath.Join(base, "__init__.py"), mention{})
			if c.here == "" {
				c.followFile(filepath.Join(base, "__main__.py"), mention{})
			}
		}
	}
}
