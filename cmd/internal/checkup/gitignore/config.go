package gitignore

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const (
	largestFile = 1 << 20
	mostConfigs = 100
)

// read reads a file, but opens no pipe or device. isSure is also true for a file that is absent.
func read(file string) (text string, isSure bool) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", file == os.DevNull || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	if info.Size() == 0 { // so are the kernel's files, of which some never end
		return "", true
	}
	data, err := os.ReadFile(file)
	return strings.TrimPrefix(string(data), "\uFEFF"), err == nil
}

func from(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// gitFolders returns the working tree's own git folder and the common one. They differ in a linked working tree.
func gitFolders(root string) (own, common string) {
	own = filepath.Join(root, ".git")
	if text, _ := read(own); strings.HasPrefix(text, "gitdir:") {
		own = from(root, strings.TrimSpace(strings.TrimPrefix(text, "gitdir:")))
	}
	text, _ := read(filepath.Join(own, "commondir"))
	return own, from(own, strings.TrimSpace(text))
}

var (
	configLine = lazyregexp.New(`(?i)^\s*(?:\[\s*([\w.-]+)(?:\s+"(?:\\.|[^"\\])*")?\s*\])?\s*(?:([\w-]+)\s*=\s*((?:"[^"]*"|[^"#;])*))?`)
	unquote    = strings.NewReplacer(`\\`, `\`, `"`, "")
)

// globalLists returns git's default, and each core.excludesFile of its configs. It follows an include whatever its condition.
func globalLists(root string, configs ...string) (lists []string, isSure bool) {
	home, _ := os.UserHomeDir()
	home = cmp.Or(os.Getenv("HOME"), home)
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	configs = append(configs, filepath.Join(folder, "config"), filepath.Join(home, ".gitconfig"), os.Getenv("GIT_CONFIG_GLOBAL"),
		cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	lists, isSure = []string{filepath.Join(folder, "ignore")}, true
	for i := 0; i < len(configs); i++ {
		text, isRead := read(configs[i])
		if !isRead || len(configs)+len(lists) > mostConfigs {
			return nil, false
		}
		section := ""
		for line := range strings.Lines(strings.NewReplacer("\\\r\n", "", "\\\n", "").Replace(text)) {
			found := configLine().FindStringSubmatch(line)
			section = cmp.Or(found[1], section)
			path := unquote.Replace(strings.TrimSpace(found[3]))
			if rest, ok := strings.CutPrefix(path, "~/"); ok {
				path = filepath.Join(home, rest)
			}
			switch key := strings.ToLower(section + "." + found[2]); {
			case path == "" || !slices.Contains([]string{"core.excludesfile", "include.path", "includeif.path"}, key):
			case path[0] == '~' || path[0] == '%': // another user's home, or where git is installed
				isSure = false
			case key == "core.excludesfile":
				lists = append(lists, from(root, path))
			default:
				configs = append(configs, from(filepath.Dir(configs[i]), path))
			}
		}
	}
	return lists, isSure
}
