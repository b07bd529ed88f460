package confine

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// survey holds the files below some folders. Seatbelt does not report writes, so two surveys are compared.
type survey map[string]fileState

type fileState struct{ size, changed int64 }

func surveyOf(folders ...string) survey {
	files := survey{}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					files[path] = fileState{info.Size(), info.ModTime().UnixNano()}
				}
			}
			return nil
		})
	}
	return files
}

// bytes counts a block for each file, as an empty one takes room too.
func (s survey) bytes() (sum int64) {
	for _, file := range s {
		sum += file.size + 1024
	}
	return sum
}

// changedIn lists the files that were made, changed or removed by the time of a later survey, except for Python's caches.
func (s survey) changedIn(later survey) (paths []string) {
	for _, files := range []survey{s, later} {
		for path := range files {
			if s[path] != later[path] && !strings.Contains(path, "/__pycache__/") {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
