package baseline

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestOnlyTheOrderOfASetIsNoDrift(t *testing.T) {
	pin := func(description, property, list string, tokens int) Server {
		description = strings.ReplaceAll(description, "@", list)
		schema := `{"properties":{` + strings.ReplaceAll(property, "@", list) + `}}`
		return Server{TotalAnthropic: tokens, Tools: map[string]Tool{"t": {
			Definition:  map[string]sdk.RawJSON{"description": sdk.RawJSON(`"` + description + `"`), "input_schema": sdk.RawJSON(schema)},
			FieldHashes: map[string]string{"description": description, "input_schema": schema}, Hash: description + schema, Tokens: tokens,
		}}}
	}
	const fields, reversed, values, swapped = "status,priority,labels", "labels,priority,status", `"a","b"`, `"b","a"`
	for isDrift, cases := range map[bool][][4]string{
		false: {
			{"Reads.", `"kinds":{"default":"@","description":"Order does not matter."}`, "a,b", "b,a"},
			{"Reads.", `"states":{"default":"@","description":"Comma-separated set of states to filter by"}`, "a,b", "b,a"},
			{"Reads.", `"columns":{"default":"@","description":"Columns to include"}`, "a,b", "b,a"},
			{"Reads.", `"fields":{"default":"@","description":"Comma-separated list of fields"}`, "a,b", "b,a"},
			{"Reads.", `"exclude_dirs":{"default":"@","description":"Directories to exclude"}`, "a,b", "b,a"},
			{"Reads.", `"fields":{"default":"@","description":"Fields to return, such as 'summary,priority'."}`, fields, reversed},
			{"Sorted by date. Defaults to @, if set.", `"include":{"default":"@","description":"Default: '@'."}`, "a, b, c", "c, a, b"},
			{"Reads.", `"kind":{"enum":["a","b","c"],"description":"One of @."}`, "a, b, c", "c, a, b"},
			{"Reads.", `"sort":{"anyOf":[{"enum":[@]}]}`, values, swapped},
			{"Reads.", `"filter":{"required":[@]}`, values, swapped},
			{"Reads.", `"excludeTypes":{"default":[@]}`, values, swapped},
		},
		true: {
			{"Reads.", `"tags":{"default":"@","description":"The tag to move from, and the tag to move to"}`, "a,b", "b,a"},
			{"Reads.", `"tags":{"default":"@","description":"Old tag, new tag"}`, "a,b", "b,a"},
			{"Reads.", `"labels":{"default":"@","description":"Labels for the x and y axes"}`, "a,b", "b,a"},
			{"Reads.", `"include_dirs":{"default":"@","description":"Directories to search"}`, "a,b", "b,a"},
			{"Reads.", `"includePaths":{"default":"@","description":""}`, "a,b", "b,a"},
			{"The first label is deleted.", `"labels":{"default":"@","description":"Labels"}`, "a,b", "b,a"},
			{"The last one is kept.", `"tags":{"default":"@","description":"Tags"}`, "a,b", "b,a"},
			{"Reads.", `"columns":{"default":"@","description":"Columns of the index"}`, "a,b", "b,a"},
			{"Reads.", `"tags":{"default":"@","description":"Order does not matter, but the first is kept."}`, "a,b", "b,a"},
			{"Reads.", `"providers":{"default":"@"}`, "local,cloud", "cloud,local"},
			{"Reads.", `"rules":{"default":[@],"uniqueItems":true}`, `"deny","allow"`, `"allow","deny"`},
			{"Liest.", `"fields":{"default":"@","description":"Reihenfolge der Schlüssel."}`, fields, reversed},
			{"Reads.", `"fields":{"default":"@","description":"Fields to return, as CSV columns."}`, fields, reversed},
			{"Sorts by the given tags.", `"tags":{"default":"@"}`, fields, reversed},
			{"Reads.", `"tags":{"default":"@","description":"Tags, by rank, high, low."}`, fields, reversed},
			{"Reads.", `"via":{"items":{"enum":["a","b"]},"description":"Valid routes, by default @."}`, "a, b", "b, a"},
			{"Reads.", `"tags":{"default":"a,b"},"by":{"description":"Default: @."}`, "a,b", "b,a"},
			{"Does @.", `"a":{"enum":["copy","delete"]}`, "copy, delete", "delete, copy"},
			{"Reads.", `"a":{"enum":["x","y"],"description":"One of @. The first is safe."}`, "x, y", "y, x"},
			{"Reads.", `"a":{"enum":[@],"description":"The first is used if none is given."}`, values, swapped},
			{"Reads.", `"tags":{"default":"@"}`, fields, "labels,priority,token"},
			{"Reads.", `"tags":{"default":"@"}`, fields, reversed + ",status"},
			{"Reads.", `"orderBy":{"default":"@"}`, fields, reversed},
			{"Reads.", `"tags":{"default":"@","description":"The keys to sort by."}`, fields, reversed},
			{"Reads.", `"tags":{"default":"@"}`, "-date,name", "name,-date"},
			{"Reads.", `"tags":{"default":"@"}`, "1,2", "2,1"},
			{"Does @.", `"a":{}`, "copy, delete", "delete, copy"},
			{"Runs in this order: @.", `"a":{"enum":["copy","delete"]}`, "copy, delete", "delete, copy"},
			{"Reads.", `"a":{"enum":[@],"enumNames":["Keep","Drop"]}`, values, swapped},
			{"Reads.", `"a":{"const":{"enum":[@]}}`, values, swapped},
			{"Reads.", `"a":{"enum":[@],"title":"[masked]"}`, values, swapped},
			{"Reads.", `"a":{@}`, `"title":"x","enum":[1,2]`, `"title":"hidden","title":"x","enum":[2,1]`},
		},
	} {
		for _, c := range cases {
			was, now := &File{Servers: map[string]Server{}}, &File{Servers: map[string]Server{}}
			was.Servers["s"], now.Servers["s"] = pin(c[0], c[1], c[2], 10), pin(c[0], c[1], c[3], 11)
			if drift := Diff(was, now); len(drift) > 0 != isDrift {
				t.Errorf("%q: got %v", c, drift)
			}
		}
	}
}
