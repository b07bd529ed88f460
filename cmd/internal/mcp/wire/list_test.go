package wire

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPageIsReadAsAClientReadsIt(t *testing.T) {
	for page, want := range map[string]string{
		`{"tools":[]}`: `[] `,
		` {"nextCursor":"c", "tools":[ {"a": 1}, 2 ], "more":{"tools":[3]}} `: `[{"a": 1} 2] "c"`,
		`{"tools":[1],"nextCursor":1,"to\u006fls":[2],"nextCursor":null}`:     `[2] null`,
		`{"tools":0,"tools":[2]}`:                     `[2] `,
		`{"tools":[2],"tools":0}`:                     `there is no "tools" list`,
		`{"Tools":[1]}`:                               `there is no "tools" list`,
		`{"tools":[1],"resultType":"input_required"}`: `asks for input`,
		`{"tools":[1]} 2`:                             `not an object`,
		`{"tools":[1]`:                                `not an object`,
		`[]`:                                          `not an object`,
	} {
		listed, cursor, err := readPage([]byte(page), "tools")
		if got := fmt.Sprintf("%s %s", listed, cursor); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %s, %v; want %s", page, got, err, want)
		}
	}
}
