package guard

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// launchFolders returns the server's cwd and then the folders on its command line, or "" for a remote server.
func (s *Server) launchFolders() []string {
	launch := s.Resolved.Launch
	if s.RemotePaths || launch.URL != "" {
		return []string{""}
	}
	folders := []string{s.Cwd}
	for _, arg := range launch.Args {
		if _, value, isJoined := strings.Cut(arg, "="); isJoined && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if rest, inHome := strings.CutPrefix(arg, "~"); inHome {
			home, _ := os.UserHomeDir()
			arg = home + rest
		}
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(s.Cwd, arg)
		}
		if store.IsFolder(arg) && !slices.Contains(folders[1:], filepath.Clean(arg)) {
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
	return s.checkPaths(g.jail, arguments)
}

func (s *Server) checkPaths(limits *jail.Jail, arguments sdk.RawJSON) (paths []string, err error) {
	const mostFromCall = 4
	folders := slices.Compact(slices.Clone(*s.folders.Load()))
	if s.mayUseNeutralFolder() && jail.Climbs(arguments) {
		return nil, errors.New(`a relative path with ".." could lead outside allowed_roots from where this server starts; write it in full`)
	}
	for i, known := 0, len(folders); i < len(folders); i++ {
		found, err := limits.Check(arguments, folders[i])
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

// mayUseNeutralFolder is true for a server that was started away from its cwd, and may read a relative path from there.
// The reference filesystem server does not, as it keeps to the folders that it is given.
func (s *Server) mayUseNeutralFolder() bool {
	return s.IsMoved() && !s.RemotePaths && s.Resolved.Config.Package != "@modelcontextprotocol/server-filesystem"
}

// wasGivenFolders is true if the server may well read a relative path from its command line's folders or the client's roots.
func (s *Server) wasGivenFolders() bool { return len(*s.folders.Load()) > 1 }

// anchored returns the arguments to judge and forward. If the server was started away from its cwd, the paths that
// can only mean that folder are written in full.
func (s *Server) anchored(arguments sdk.RawJSON) sdk.RawJSON {
	if !s.mayUseNeutralFolder() {
		return arguments
	}
	return jail.Anchor(arguments, s.Cwd, !s.wasGivenFolders())
}
