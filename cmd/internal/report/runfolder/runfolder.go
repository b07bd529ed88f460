// Package runfolder saves surfaces, and the folders from which an analysis can be replayed.
package runfolder

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	inventoryFile = "inventory.json"
	reportFile    = "report.json"
	markdownFile  = "report.md"
	dumpsFolder   = "dumps"
)

// answersFile holds what a model has answered.
const answersFile = "answers.jsonl"

// Run is what a folder holds.
type Run struct {
	Analysis  *report.Analysis
	Inventory *sdk.Inventory
}

// Fingerprint stands for all that a server advertises, whatever its name and the order of its lists.
func Fingerprint(server sdk.Server) string {
	parts := []string{server.InstructionsHash}
	add := func(value any) {
		text, _ := jsonio.EncodeStable(value) // these are texts and lists of them
		parts = append(parts, string(text))
	}
	for _, tool := range server.Tools {
		add([]any{tool.Hash, tool.FieldHashes, tool.Phases})
	}
	for _, prompt := range server.Prompts {
		add(prompt)
	}
	for _, resource := range slices.Concat(server.Resources, server.ResourceTemplates) {
		add(resource)
	}
	slices.Sort(parts)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:8])
}

// Write replaces nothing but an earlier run of the same surface. The report comes last, so a folder that has one is whole.
func (r Run) Write(folder string, dumps []File) error {
	defer store.Lock()()
	if err := checkIsFree(folder, r.Analysis.Fingerprint); err != nil {
		return err
	}
	inventory, inventoryErr := inert.JSON(r.Inventory)
	analysis, analysisErr := inert.JSON(r.Analysis)
	files := []File{{inventoryFile, inventory}}
	for _, file := range dumps {
		files = append(files, File{filepath.Join(dumpsFolder, file.Name), file.Content})
	}
	files = append(files, File{markdownFile, r.Markdown()}, File{reportFile, analysis})
	if err := cmp.Or(inventoryErr, analysisErr); err != nil {
		return err
	}
	return WriteFiles(folder, files)
}

// Views shows the run as it was judged.
func (r Run) Views() report.Views { return r.Analysis.Views(r.Analysis.Restore(r.Inventory)) }

// Markdown returns the whole report.
func (r Run) Markdown() []byte { return r.Views().Document().Shared(true).Markdown(math.MaxInt) }

// WriteFiles writes all of the files or none, in order.
func WriteFiles(folder string, files []File) error {
	var all []store.File
	for _, file := range files {
		all = append(all, store.File{Path: filepath.Join(folder, file.Name), Content: file.Content, Mode: 0o644})
	}
	return store.WriteAll(all...)
}

// checkIsFree fails if the folder holds a run of another surface, or files of those names.
func checkIsFree(folder, fingerprint string) error {
	earlier, err := fleet.Read(filepath.Join(folder, inventoryFile))
	if err == nil && len(earlier.Servers) == 1 && Fingerprint(earlier.Servers[0]) == fingerprint {
		return nil
	}
	for _, name := range []string{inventoryFile, reportFile, markdownFile, dumpsFolder} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%s already has %s, which is not of this surface and was left as it is; "+
				"name a new folder, or use --runs-dir", folder, name)
		}
	}
	return nil
}

// Read reads a folder, and checks that its files belong together.
func Read(folder string) (run Run, err error) {
	path := filepath.Join(folder, reportFile)
	data, err := textfile.ReadJSON(path)
	if errors.Is(err, os.ErrNotExist) {
		return run, fmt.Errorf("%s is not a run folder, as it has no %s; write one with analyze --out", folder, reportFile)
	}
	if err != nil {
		return run, err
	}
	switch err := jsonio.Decode(data, &run.Analysis); {
	case run.Analysis != nil && run.Analysis.SchemaVersion > report.SchemaVersion:
		return run, &textfile.Error{Path: path, Err: errors.New("this run is from a later release; upgrade mcp-checkup")}
	case err != nil || run.Analysis == nil || run.Analysis.Fingerprint == "":
		fault := errors.New("this is not a report of mcp-checkup analyze; restore it, or run analyze on the files in " + dumpsFolder)
		return run, &textfile.Error{Path: path, Err: fault}
	}
	path = filepath.Join(folder, inventoryFile)
	if run.Inventory, err = fleet.Read(path); err != nil {
		return run, err
	}
	servers := run.Inventory.Servers
	if len(servers) != 1 || servers[0].Tokens == nil || servers[0].OtherTokens == nil ||
		Fingerprint(servers[0]) != run.Analysis.Fingerprint {
		fault := errors.New("it does not have the fingerprint of " + reportFile +
			"; restore the folder, or run analyze on the files in " + dumpsFolder)
		return run, &textfile.Error{Path: path, Err: fault}
	}
	return run, nil
}

// readDumps returns the dumps of a folder, for a copy of it.
func readDumps(folder string) (dumps []File, err error) {
	entries, err := os.ReadDir(filepath.Join(folder, dumpsFolder))
	for _, entry := range entries {
		if err == nil && entry.Type().IsRegular() {
			dumps = append(dumps, File{Name: entry.Name()})
			dumps[len(dumps)-1].Content, err = textfile.ReadBytes(filepath.Join(folder, dumpsFolder, entry.Name()))
		}
	}
	return dumps, err
}

// Resembles is true for a run folder, even a damaged one. One file of such a name may as well be a machine's inventory.
func Resembles(folder string) bool {
	parts := 0
	for _, name := range []string{inventoryFile, reportFile, dumpsFolder} {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			parts++
		}
	}
	return parts > 1
}
