package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exists reports whether a path leads to anything. A link to nothing does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsTaken is like [Exists], but is also true for a link to nothing.
func IsTaken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// HasExtension reports whether a path has one of these extensions in any case. They must be given in lower case.
func HasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// IsFolder reports whether a path is a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsInside reports whether a path is the folder or lies below it. It goes by the paths alone, and follows no link.
func IsInside(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// IsSame reports whether a file exists and is one of the others. It sees through links and differences of case.
func IsSame(file string, others ...string) bool {
	info, err := os.Stat(file)
	return err == nil && slices.ContainsFunc(others, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(other, info)
	})
}
