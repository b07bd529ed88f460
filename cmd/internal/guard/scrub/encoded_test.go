package scrub_test

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestBase64OfTextIsScrubbed(t *testing.T) {
	for _, head := range []string{"", "a", "# é\nport=1\n"} {
		file, want := head+" github = "+github+"\npassword=tiger\n", encode(head+" github = [REDACTED]\npassword=[REDACTED]\n")
		plain := encode(file)
		for _, encoded := range []string{
			plain, plain[:60] + "\n" + plain[60:], encode(wide("\ufeff"+file, binary.LittleEndian)), encode(wide(file, binary.BigEndian)),
		} {
			for _, place := range []func(string) string{
				func(s string) string { return `{"uri":"a:b","blob":` + quote(s) + `}` },
				func(s string) string {
					return `{"structuredContent":{"content":[{"data":` + quote(s) + `,"type":"image"}]}}`
				},
				func(s string) string { return quote(`{"content":` + quote(s+"\n") + `}`) },
				func(s string) string { return quote("data:\n  app.ini: " + s + "\nkind: Secret") },
			} {
				got, kinds := scrub.JSON([]byte(place(encoded)), nil)
				wantKinds := []string{"assigned_secret", "github_token"}
				if string(got) != place(want) || !slices.Equal(kinds, wantKinds) || !guard.HoldsPlaceholder(got) {
					t.Errorf("got  %s %v\nwant %s", got, kinds, place(want))
				}
			}
		}
	}
}

func TestOtherBase64Stays(t *testing.T) {
	for _, value := range []string{
		`{"type":"image","data":"` + encode("\x89PNG\r\n\x1a\n "+github) + `"}`,
		`{"uri":"a:b","blob":"` + encode("a text without any secret\n") + `"}`,
		`{"handle":"` + encode(`{"token":"`+random+`"}`) + `"}`, `{"nextCursor":"` + encode(jwt) + `"}`,
	} {
		if got, kinds := scrub.JSON([]byte(value), nil); string(got) != value || kinds != nil {
			t.Errorf("%s became %s", value, got)
		}
	}
}

func TestUTF16ReadAsUTF8(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for before, secret := range map[string]string{"github = ": github, "password: ": "tiger"} {
			text := "\ufffd\ufffd" + wide(before+secret+"\r\nport=1", order)
			want := strings.Replace(text, strings.Trim(wide(secret, order), "\x00"), "[REDACTED]", 1)
			if got, _ := scrub.JSON([]byte(quote(text)), nil); string(got) != quote(want) || !guard.HoldsPlaceholder(got) {
				t.Errorf("got  %s\nwant %s", got, quote(want))
			}
		}
	}
	checkMarked(t, "A=b\x00«"+github+"»\x00C=d")
}
