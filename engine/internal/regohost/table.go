package regohost

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// decodeTable returns an object for each row of a CSV file. Its keys are the first row's cells in lower case, and all values are texts.
func decodeTable(content []byte) ([]any, error) {
	content, err := textfile.Decode(content)
	if err != nil {
		return nil, err
	}
	reader := tableReader(content)
	var header []string
	rows := []any{}
	for {
		cells, err := reader.Read()
		if fault, isFault := errors.AsType[*csv.ParseError](err); isFault {
			return nil, fmt.Errorf("line %d has a quote out of place; put the whole cell in quotes, and double those inside it",
				fault.StartLine)
		}
		if errors.Is(err, io.EOF) && header == nil {
			return nil, errors.New("the table is empty; name its columns in the first row")
		}
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		line, _ := reader.FieldPos(0)
		switch {
		case strings.Join(cells, "") == "":
		case header == nil:
			if header, err = columnNames(cells); err != nil {
				return nil, err
			}
		default:
			row, isWhole := rowOf(header, cells)
			if !isWhole {
				return nil, fmt.Errorf("line %d has a cell in a column without a name; name every column in the first row, with no "+
					"title above it, and put a cell that holds a %q in quotes", line, reader.Comma)
			}
			rows = append(rows, row)
		}
	}
}

// tableReader takes the separator from the first row, since a spreadsheet chooses it by the user's language.
func tableReader(content []byte) *csv.Reader {
	content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	first, _, _ := bytes.Cut(bytes.TrimSpace(content), []byte("\n"))
	if len(first) <= len("sep=;") && bytes.HasPrefix(first, []byte("sep=")) {
		first, content, _ = bytes.Cut(bytes.TrimSpace(content), []byte("\n"))
		content = append([]byte("\n"), content...) // so that lines keep their numbers
	}
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma = slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int {
		return bytes.Count(first, []byte(string(a))) - bytes.Count(first, []byte(string(b)))
	})
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, reader.Comma != '\t'
	return reader
}

func columnNames(cells []string) ([]string, error) {
	seen := map[string]bool{}
	for i, cell := range cells {
		if cells[i] = strings.ToLower(cell); cell != "" && seen[cells[i]] {
			return nil, fmt.Errorf("column %d repeats the name of an earlier one; give each column its own name in the first row", i+1)
		}
		seen[cells[i]] = true
	}
	return cells, nil
}

func rowOf(header, cells []string) (row map[string]any, isWhole bool) {
	row = map[string]any{}
	for i := range max(len(header), len(cells)) {
		cell := ""
		if i < len(cells) {
			cell = cells[i]
		}
		if i < len(header) && header[i] != "" {
			row[header[i]] = cell
		} else if cell != "" {
			return nil, false
		}
	}
	return row, true
}
