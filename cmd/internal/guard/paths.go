package guard

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// launchFolders returns the server's working directory and the folders on its command line, or "" for a remote server.
func (s *Server) launchFolders() []string {
	launch := s.Resolved.Launch
	if s.RemotePaths || launch.URL != "" {
		return []string{""}
	}
	folders := []string{launch.Dir}
	for _, arg := range launch.Args {
		if _, value, isJoined := strings.Cut(arg, "="); isJoined && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if rest, inHome := strings.CutPrefix(arg, "~"); inHome {
			home, _ := os.UserHomeDir()
			arg = home + rest
		}
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(launch.Dir, arg)
		}
		if store.IsFolder(arg) && !slices.Contains(folders, filepath.Clean(arg)) {
			folders = append(folders, filepath.Clean(arg))
		}
	}
	return folders
}

// NoteRoots takes the client's answer to roots/list, as a server may read relative paths from those folders too.
func (s *Server) NoteRoots(result sdk.RawJSON) {
	var answer struct {
		Roots []struct {
			URI string `json:"uri"`
		} `json:"roots"`
	}
	_ = jsonio.Decode(result, &answer)
	folders := s.launchFolders()
	for _, root := range answer.Roots {
		if address, err := url.Parse(root.URI); err == nil && address.Scheme == "file" && folders[0] != "" {
			if path := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(path) != "" {
				address.Path = path
			}
			folders = append(folders, filepath.FromSlash(address.Path))
		}
	}
	s.folders.Store(&folders)
}

// CheckPaths reads a relative path from each folder that the server might, which includes one that the call names, such as a repository.
func (g *Guard) CheckPaths(s *Server, arguments sdk.RawJSON) (paths []string, err error) {
	const mostFromCall = 4
	folders := slices.Clone(*s.folders.Load())
	for i, known := 0, len(folders); i < len(folders); i++ {
		found, err := g.jail.Check(arguments, folders[i])
		if err != nil {
			return nil, err
		}
		for _, path := range found {
			if i < known && len(found) > 1 && len(folders) < known+mostFromCall && !slices.Contains(folders, path) && store.IsFolder(path) {
				folders = append(folders, path)
			}
		}
		paths = append(paths, found...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}
