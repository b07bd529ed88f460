package scrub

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestArgumentsForTheRecord(t *testing.T) {
	const secret = "ZqMaple4Gate2x"
	key := "ghp_" + "a1B2c3D4e5F6g7H8i9" + "J0k1L2m3N4o5P6q7R8"
	for arguments, want := range map[string]string{
		`{"id":12345678901234567890,"path":"a.txt","deep":{"on":true,"none":null}}`: `{"deep":{"none":null,"on":true},` +
			`"id":12345678901234567890,"path":"a.txt"}`,
		`{"password":"hunter2","user":"ana"}`:               `{"password":"[masked]","user":"ana"}`,
		`{"password":{"new":"MK10a!b"}}`:                    `{"password":{"new":"[masked]"}}`,
		`{"variable":"API_TOKEN","value":"` + secret + `"}`: `{"value":"[masked]","variable":"API_TOKEN"}`,
		`{"key":"db_password","value":"` + secret + `"}`:    `{"key":"db_password","value":"[masked]"}`,
		`{"key":"colour","value":"red"}`:                    `{"key":"colour","value":"red"}`,
		`{"api_key":"colour","issue_key":"PROJ-123"}`:       `{"api_key":"[masked]","issue_key":"PROJ-123"}`,
		`{"password":492817}`:                               `{"password":"[masked]"}`,
		`{"api_keys":["` + secret + `"]}`:                   `{"api_keys":["[masked]"]}`,
		`{"argv":["curl","--token","` + secret + `"]}`:      `{"argv":["curl","--token","[masked]"]}`,
		`{"url":"https://a.example/?token=` + secret + `"}`: `{"url":"https://a.example/?token=[masked]"}`,
		`{"` + key + `":1}`:                                 `{"[masked]":1}`,
		`{"text":"` + strings.Repeat("a ", 140) + key + strings.Repeat(" b", 5000) + `"}`: `{"text":"` + strings.Repeat("a ", 140) +
			`[masked] b b b b b b… (10320 bytes)"}`,
		`{"rows":[` + strings.Repeat("1,", 999) + `1]}`: `{"rows":[` + strings.Repeat("1,", mostValues-1) + `"… 941 more"]}`,
	} {
		if got := ForRecord([]byte(arguments), &mask.Masker{}); string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
