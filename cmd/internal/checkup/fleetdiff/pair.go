package fleetdiff

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// machineLabel is the label that identifies a machine on its own, whatever the other labels say.
const machineLabel = "machine"

// Side is the inventories of one day.
type Side struct {
	Root     string
	Files    []string
	isFolder bool
}

// Open lists a folder of inventories, or a single inventory.
func Open(root string) (Side, error) {
	files, err := fleet.Files([]string{root})
	return Side{root, files, store.IsFolder(root)}, err
}

// nameOf is a file's path below the folder.
func (s Side) nameOf(file string) string {
	if name, err := filepath.Rel(s.Root, file); err == nil && s.isFolder {
		return filepath.ToSlash(name)
	}
	return file
}

// placeOf names a machine, and leaves out a label that only repeats the name of its file.
func (s Side) placeOf(file string, labels map[string]string) string {
	if labels[machineLabel]+filepath.Ext(file) == filepath.Base(file) {
		labels = maps.Clone(labels)
		delete(labels, machineLabel)
	}
	return checkup.PlaceOf(s.nameOf(file), labels)
}

// pairing holds, for each new file, the index of the same machine's old file, or -1.
type pairing struct {
	oldOf   []int
	isTaken []bool
	// ambiguous counts the new files whose labels match an old file but are not unique.
	ambiguous int
}

func pair(ctx context.Context, before, after Side) pairing {
	p := pairing{oldOf: make([]int, len(after.Files)), isTaken: make([]bool, len(before.Files))}
	if !before.isFolder && !after.isFolder {
		p.isTaken[0] = true
		return p
	}
	byName := make(map[string]int, len(before.Files))
	for i, file := range before.Files {
		byName[before.nameOf(file)] = i
	}
	for i, file := range after.Files {
		p.oldOf[i] = -1
		if old, isThere := byName[after.nameOf(file)]; isThere {
			p.oldOf[i], p.isTaken[old] = old, true
		}
	}
	if slices.Contains(p.oldOf, -1) && slices.Contains(p.isTaken, false) {
		p.addByLabels(byLabels(ctx, before), byLabels(ctx, after))
	}
	return p
}

// addByLabels pairs files by labels that exactly one file on each side has. Labels shared by a team would let one machine excuse another.
func (p *pairing) addByLabels(before, after map[[sha256.Size]byte][]int) {
	for labels, files := range after {
		olds := before[labels]
		for _, i := range files {
			switch {
			case p.oldOf[i] >= 0 || olds == nil:
			case len(olds) > 1 || len(files) > 1:
				p.ambiguous++
			case !p.isTaken[olds[0]]:
				p.oldOf[i], p.isTaken[olds[0]] = olds[0], true
			}
		}
	}
}

// byLabels groups the files by their labels. It leaves out files that have no labels or cannot be read.
func byLabels(ctx context.Context, side Side) map[[sha256.Size]byte][]int {
	files := map[[sha256.Size]byte][]int{}
	for i := 0; i < len(side.Files) && ctx.Err() == nil; i++ {
		var head struct {
			Labels map[string]string `json:"labels"`
		}
		if data, err := textfile.ReadJSON(side.Files[i]); err != nil || jsonio.Decode(data, &head) != nil || len(head.Labels) == 0 {
			continue
		}
		if name := head.Labels[machineLabel]; name != "" {
			head.Labels = map[string]string{machineLabel: name}
		}
		key := sha256.Sum256(fmt.Appendf(nil, "%q", head.Labels))
		files[key] = append(files[key], i)
	}
	return files
}
