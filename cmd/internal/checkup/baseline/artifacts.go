package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// longestText bounds the text that is kept of one file, in bytes. A longer one is pinned by its hash.
const longestText = 256 << 10

// These labels are used in place of a client's name: one for all clients, and one for a folder that the user named.
const (
	everyClient  = "*"
	folderPrefix = "folder:"
)

// Artifact pins a skill, a hook or the like, by the hashes of all its files.
type Artifact struct {
	EveryTurn int                     `json:"every_turn"`
	Files     map[string]ArtifactFile `json:"files"`
	// FoundFor lists the artifact's clients, or the folder that the user named.
	FoundFor []string `json:"found_for"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
}

// ArtifactFile pins one file.
type ArtifactFile struct {
	Form string `json:"form"`
	Hash string `json:"hash"`
	// Text is masked, and nil where only the hash is kept.
	Text *string `json:"text,omitzero"`
}

// Sight says where a run has looked for artifacts. The zero value is everywhere that any client does.
type Sight struct {
	// Clients narrow the search, and Folders replace it.
	Clients, Folders []string
	// Picked names the only artifacts that were asked for. LeftOut has the keys of those that were found, and then left out.
	Picked, LeftOut []string
	// Baselines lists the run's baselines. A baseline inside an artifact's folder cannot pin itself.
	Baselines []string
	// IsPartial is true if an artifact may be missing only because a file could not be read.
	IsPartial bool
}

// searched lists the clients or folders that were searched.
func (s Sight) searched() (all []string) {
	for _, folder := range s.Folders {
		all = append(all, folderLabel(folder))
	}
	if all = append(all, s.Clients...); all == nil {
		return []string{everyClient}
	}
	return all
}

func isAmong(searched []string, foundFor string) bool {
	return slices.Contains(searched, foundFor) || slices.Contains(searched, everyClient) && !strings.HasPrefix(foundFor, folderPrefix)
}

// wouldFind is true if the run would have found a pinned artifact, were it still there.
func (s Sight) wouldFind(key string, pin Artifact) bool {
	isNotPicked := s.Picked != nil && !slices.Contains(s.Picked, key) && !slices.Contains(s.Picked, pin.Name)
	isLeftOut := isNotPicked || slices.Contains(s.LeftOut, key)
	return !s.IsPartial && !isLeftOut && s.searchedAll(pin.FoundFor)
}

func (s Sight) searchedAll(foundFor []string) bool {
	searched := s.searched()
	return !slices.ContainsFunc(foundFor, func(place string) bool { return !isAmong(searched, place) })
}

// folderLabel is the same however the folder was spelled, and wherever the project is checked out.
func folderLabel(folder string) string {
	here, _ := filepath.Abs(".")
	folder, _ = filepath.Abs(folder)
	relative, _ := filepath.Rel(here, folder) // on another drive there is none
	return folderPrefix + filepath.ToSlash(cmp.Or(relative, folder))
}

// Placed is an artifact of a run, with the key of its pin.
type Placed struct {
	*sdk.Artifact
	// PinKey is the artifact's key, made unique. It includes the folder if the user named one.
	PinKey              string
	foundFor, baselines []string
}

// Place gives each artifact the key of its pin.
func (s Sight) Place(artifacts []sdk.Artifact) []Placed {
	all, twins := make([]Placed, len(artifacts)), map[string]int{}
	for i := range artifacts {
		next := Placed{&artifacts[i], artifacts[i].Key, slices.Clone(artifacts[i].Clients), s.Baselines}
		for _, use := range next.Uses { // also a client that passes it over has looked for it
			next.foundFor = append(next.foundFor, use.Client)
		}
		if len(s.Folders) > 0 {
			holds := func(folder string) bool { return IsInside(next.File, folder) }
			label := folderLabel(s.Folders[max(0, slices.IndexFunc(s.Folders, holds))])
			if len(s.Folders) > 1 { // each key then starts with the name of its folder, which it does not when that is named alone
				_, place, _ := strings.Cut(next.Key, "/")
				next.PinKey = next.Kind + ":" + cmp.Or(place, next.DeclaredName)
			}
			next.PinKey, next.foundFor = next.PinKey+" in "+label, []string{label}
		}
		if twins[next.PinKey]++; twins[next.PinKey] > 1 {
			next.PinKey += fmt.Sprintf(" (duplicate %d)", twins[next.PinKey]-1)
		}
		all[i] = next
	}
	return all
}

// IsInside reports whether a file lies in a folder. It compares the paths alone, and follows no link.
func IsInside(file, folder string) bool {
	file, _ = filepath.Abs(file)
	folder, _ = filepath.Abs(folder)
	return store.IsInside(file, folder)
}

// IsEverywhere is true for an artifact that is the same one in every directory.
func (p Placed) IsEverywhere() bool { return p.Scope == sdk.ScopeUser || p.Scope == sdk.ScopeManaged }

func (p Placed) pin(mayKeepText func(Placed, sdk.ArtifactFile) bool) Artifact {
	pin := Artifact{p.Tokens.EveryTurn, map[string]ArtifactFile{}, lists.Union(p.foundFor), p.Kind, p.Name}
	for _, file := range p.Files {
		if file.Role == sdk.RoleBeside && slices.ContainsFunc(p.baselines, func(path string) bool {
			return filepath.Base(path) == filepath.Base(file.File) && store.IsSame(path, file.File)
		}) {
			continue
		}
		pinned := ArtifactFile{Form: file.Form, Hash: file.Hash}
		if file.Form == sdk.FormText && mayKeepText(p, file) {
			pinned.Text = &file.Text
		}
		name := file.Name
		for twins := 1; pin.Files[name].Form != ""; twins++ {
			name = fmt.Sprintf("%s (duplicate %d)", file.Name, twins)
		}
		pin.Files[name] = pinned
	}
	return pin
}

// UpdateArtifacts pins these artifacts, and drops the pins of artifacts that are known to be gone. It returns the keys of both.
func (f *File) UpdateArtifacts(artifacts []Placed, sight Sight, mayKeepText func(Placed, sdk.ArtifactFile) bool) map[string]bool {
	seen, earlier := map[string]bool{}, f.Artifacts
	f.Artifacts = map[string]Artifact{}
	for key, pin := range earlier {
		if seen[key] = sight.wouldFind(key, pin); !seen[key] {
			f.Artifacts[key] = pin
		}
	}
	for _, artifact := range artifacts {
		if seen[artifact.PinKey] = true; !artifact.AutoMemory {
			pin := artifact.pin(func(p Placed, file sdk.ArtifactFile) bool {
				return len(file.Text) <= longestText && mayKeepText(p, file)
			})
			pin.FoundFor = lists.Union(pin.FoundFor, f.Artifacts[artifact.PinKey].FoundFor)
			f.Artifacts[artifact.PinKey] = pin
		}
	}
	if sight.Picked == nil {
		f.ArtifactsOf = lists.Union(f.ArtifactsOf, sight.searched())
	}
	return seen
}

// HasArtifact reports whether an artifact of this name or key is pinned.
func (f *File) HasArtifact(name string) bool {
	for key, pin := range f.Artifacts {
		if key == name || pin.Name == name {
			return true
		}
	}
	return false
}

// shedTexts drops the texts of the longest files, keeping their hashes, until this many bytes are saved.
// It returns false if there was no text to drop.
func (f *File) shedTexts(excess int) bool {
	type held struct {
		files map[string]ArtifactFile
		name  string
		size  int
	}
	var texts []held
	for _, key := range slices.Sorted(maps.Keys(f.Artifacts)) {
		files := f.Artifacts[key].Files
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if text := files[name].Text; text != nil {
				texts = append(texts, held{files, name, len(*text)})
			}
		}
	}
	slices.SortStableFunc(texts, func(a, b held) int { return b.size - a.size })
	for i := 0; i < len(texts) && excess > 0; i++ {
		file := texts[i].files[texts[i].name]
		file.Text, excess = nil, excess-texts[i].size
		texts[i].files[texts[i].name] = file
	}
	return texts != nil
}
