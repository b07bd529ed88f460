package jail

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// Characters of code, markup and patterns, which paths seldom hold.
const unlikeAPath = "\n\r\t\"<>|*?{};^`"

var (
	systemFolders = strings.Fields(`etc usr var tmp proc sys dev root opt mnt srv bin sbin boot lib
		Users Volumes Library System Windows private`)
	urlStart     = lazyregexp.New(`^(?:[A-Za-z][\w+.-]+:/|data:[\w-]+/)`)
	extension    = lazyregexp.New(`\.[A-Za-z]\w{0,5}$`)
	hostEnding   = lazyregexp.New(`\.(?:com|org|net|edu|gov|io|dev|ai|co)$`)
	networkShare = lazyregexp.New(`^\\\\(?:[\w.$-]{2,}|[.?])\\[\w$]`)
	base64Text   = lazyregexp.New(`^[A-Za-z0-9+/]{64,}={0,2}$`)
)

// isPath decides whether a value is checked.
func isPath(role role, value, dir string) bool {
	if role <= roleProgram || value == "" {
		return false
	}
	if role >= roleEnd && isNamedPath(role, value) {
		return true
	}
	if len(value) > longestPath {
		// Only padding makes a path this long.
		short := path.Clean(withSlashes(value))
		return isFileURL(value[:longestName]) || len(short) <= longestPath && isPath(role, short, dir)
	}
	if role == roleUnknown && strings.Contains(strings.TrimSpace(value), "\n") && !isFileURL(value) {
		return false
	}
	plain := withoutLookAlikes(percentDecoded(percentDecoded(unquoted(value))))
	plain, _, _ = strings.Cut(plain, "\x00")
	if isFileURL(plain) {
		return true
	}
	if role == roleRoute {
		return false
	}
	return isPlainPath(plain, dir) || role >= roleEnd && leadsSomewhere(withSlashes(plain), dir)
}

// leadsSomewhere catches a path that poses as content: it starts in a real folder, or a library would clean it into one.
func leadsSomewhere(slashed, dir string) bool {
	clean := path.Clean(slashed)
	first, _, _ := strings.Cut(slashed, "/")
	top, _, _ := strings.Cut(strings.TrimPrefix(clean, "/"), "/")
	if first == "" {
		return !strings.HasPrefix(slashed, "// ") && exists("/"+top)
	}
	isImport := strings.ContainsAny(first, "\n\"'")
	return dir != "" && exists(filepath.Join(dir, first)) || homePrefix().MatchString(slashed) ||
		climbs(slashed) && (!isImport || !strings.ContainsAny(clean, "'") && isPlainPath(clean, dir))
}

// isNamedPath takes the name's word for it, unless the value is clearly something else.
func isNamedPath(role role, value string) bool {
	clean := path.Clean(withSlashes(unquoted(value)))
	switch {
	case strings.Contains(clean, ":") && urlStart().MatchString(clean) && !strings.Contains(percentDecoded(clean), ".."):
		return false
	case role == rolePath:
		return true
	case role == roleFile:
		mayBeName := !strings.Contains(clean, "\n") && strings.IndexAny(clean, "<{") != 0 && len(clean) <= longestPath
		return mayBeName && (strings.Contains(clean, ".") || !base64Text().MatchString(clean))
	case strings.ContainsAny(clean, unlikeAPath+"(=@") || strings.HasPrefix(value, "// "):
		return false
	}
	name := asWindowsOpens(percentDecoded(clean))
	if path.IsAbs(name) || strings.Contains(name, "/.") {
		return true
	}
	isFileName := extension().MatchString(name) && !hostEnding().MatchString(name)
	return !strings.Contains(name, " ") && (isFileName || strings.HasPrefix(name, "."))
}

// isPlainPath reports whether a value is a local path, whatever its name.
func isPlainPath(value, dir string) bool {
	if !strings.ContainsAny(value, `/\.~`) || value == "." || value == "~" {
		return false
	}
	if strings.HasPrefix(value, `\\`) && networkShare().MatchString(value) {
		return true
	}
	// In a regular expression, a backslash comes before a dot or a letter.
	if value[0] == '\\' && !strings.HasPrefix(value, `\..\`) || strings.ContainsAny(value, unlikeAPath) ||
		strings.Contains(value, ":/") && urlStart().MatchString(value) {
		return false
	}
	slashed := withSlashes(value)
	clean := path.Clean(slashed)
	first, _, _ := strings.Cut(slashed, "/")
	isProse := strings.Contains(first, " ") || strings.Contains(slashed, " /") || strings.Contains(slashed, " .")
	if (!isProse || clean == slashed) && isOnDisk(clean, dir) {
		return true
	}
	if isProse || strings.Contains(path.Base(clean), " ") && !extension().MatchString(clean) {
		return false
	}
	startsAtDrive := hasDrive(slashed) && strings.HasPrefix(slashed[2:], "/")
	return climbs(slashed) || strings.HasPrefix(slashed, "./") || isSystemPath(clean) || startsAtDrive ||
		strings.Contains(slashed, "/") && (homePrefix().MatchString(slashed) || slashed[0] == '~' && unknownPrefix().MatchString(slashed))
}

// isOnDisk leaves out "/" and the folders in it, which are routes as often.
func isOnDisk(clean, dir string) bool {
	if path.IsAbs(clean) {
		return strings.Count(clean, "/") > 1 && exists(clean)
	}
	return dir != "" && exists(filepath.Join(dir, clean))
}

// isSystemPath tells an absolute path of this machine from an API's route or a JSON pointer.
func isSystemPath(clean string) bool {
	if !path.IsAbs(clean) {
		return false
	}
	top, rest, _ := strings.Cut(clean[1:], "/")
	second, _, _ := strings.Cut(rest, "/")
	return slices.Contains(systemFolders, top) ||
		rest != "" && (top == "home" || exists("/"+top+"/"+second) || extension().MatchString(rest) && exists("/"+top))
}

func climbs(slashed string) bool { return strings.HasPrefix(path.Clean(slashed)+"/", "../") }

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}
