package mask_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func FuzzMatchesAreInOrderAndHideALearnedSecret(f *testing.F) {
	const secret = "q7w3e9r1t5y8u2"
	f.Add("--token", `Authorization: Bearer abc "password": "x y" -u me:pw1 `)
	f.Add("postgres://app:p/w@db/x?key=a1b2c3d4e5&b=",
		"-----BEGIN PRIVATE KEY-----\nMIIE\n-----END PRIVATE KEY----- ghp_0123456789abcdefghijklmnop")
	f.Add("-u", "Basic bWU6cHc=; sid=a1b2c3d4")
	f.Fuzz(func(t *testing.T, before, after string) {
		var masker mask.Masker
		masker.Learn(before, after)
		masker.LearnURL(before)
		masker.LearnArgs([]string{before, after})
		masker.Learn("API_KEY", secret)
		text := before + secret + after
		for _, matches := range [][]mask.Match{masker.Find(text), masker.FindInURL(text), masker.FindInArg([]string{before, text}, 1)} {
			end := 0
			for _, match := range matches {
				if match.Start < end || match.End < match.Start || match.End > len(text) {
					t.Fatalf("%v do not fit %q", matches, text)
				}
				end = match.End
			}
			if masked := mask.Replace(text, matches) + "\n" + masker.Log(text); strings.Contains(masked, secret) {
				t.Fatalf("%q became %q", text, masked)
			}
		}
	})
}
