package pack

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var (
	workbooks = []string{".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}
	// otherData also serves tools that have nothing to do with the checks, as a Cargo.toml does.
	otherData = []string{".toml", ".txt", ".ini", ".xml", ".jsonl", ".ndjson", ".json5", ".jsonc"}
)

// checkAllIsLoaded refuses a file that is meant as data but would not be read: a list that is missing in silence may let anything pass.
func (p *Pack) checkAllIsLoaded(others []File) error {
	for _, file := range others {
		extension := strings.ToLower(path.Ext(file.Name))
		base := strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name))
		switch {
		case strings.HasPrefix(base, "~$"): // a spreadsheet's lock file
		case slices.Contains(workbooks, extension):
			return refused(file, "a workbook is not read as data; save the sheet as CSV, and keep the workbook outside the pack")
		case extension == ".txt" && slices.Contains([]string{".csv", ".yaml", ".json"}, kind(base)):
			return refused(file, "it is not read as data, since its name ends in .txt; take that ending off")
		case slices.Contains(otherData, extension) && (base == "data" || p.refersTo(file.Name)):
			return refused(file, "this format is not read as data; write it as YAML, JSON or CSV, or move it out of the pack")
		}
	}
	for _, file := range p.Data {
		if len(p.Rego) == 0 && len(p.WASM) > 0 && (kind(file.Name) == ".csv" || stem(file.Name) == "data") {
			return refused(file, "only Rego reads data, and this pack has none; give a WASM check its values as parameters, and remove "+
				"the file")
		}
	}
	return nil
}

func refused(file File, why string) error {
	return &textfile.Error{Path: file.Path, Err: errors.New(why)}
}

// refersTo reports whether a rule names the data that this file would be, and no other file stands in for it.
func (p *Pack) refersTo(name string) bool {
	name = strings.TrimSuffix(name, path.Ext(name))
	reference := []byte("data." + strings.ReplaceAll(name, "/", "."))
	mayDefine := func(file File) bool {
		return stem(file.Name) == path.Base(name) || bytes.Contains(file.Content, []byte(path.Base(name)))
	}
	return slices.ContainsFunc(p.Rego, func(file File) bool { return bytes.Contains(file.Content, reference) }) &&
		!slices.ContainsFunc(p.Data, mayDefine)
}
