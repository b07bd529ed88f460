package live

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	ownStyle string
	//go:embed page.js
	ownScript string
)

// pageAssets are the same for every request.
type pageAssets struct {
	Style    template.CSS
	Script   template.JS
	template *template.Template
	// policy lets the one script and style sheet apply, and the script ask only for this page.
	policy string
}

var assets = sync.OnceValue(func() pageAssets {
	// A browser hashes a text with its line ends made plain, and git may have changed them.
	plain := strings.NewReplacer("\r\n", "\n").Replace
	style, script := plain(formats.PageStyle()+ownStyle), plain(ownScript)
	source := func(text string) string {
		hash := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	functions := template.FuncMap{"line": inert.Line, "version": version.String, "section": listing.html}
	return pageAssets{
		template.CSS(style), template.JS(script), template.Must(template.New("").Funcs(functions).Parse(markup)),
		"default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src data:; connect-src 'self'; " +
			"style-src " + source(style) + "; script-src " + source(script),
	}
})

// chart is drawn in SVG, whose sizes need no style attribute. Its height is 100.
type chart struct {
	ID, Title, Peak, From, To string
	Bars                      []bar
}

type bar struct {
	Told  string
	Parts []part
}

type part struct {
	Class       string
	Top, Height float64
}

// newChart stacks the counts of each minute, which go with the classes.
func newChart(title string, all []minute, classes []string, counts func(minute) []int, tell func(minute) string) chart {
	most := highest(all, func(m minute) (sum int) {
		for _, count := range counts(m) {
			sum += count
		}
		return sum
	})
	c := chart{strings.ToLower(title), title, human.Number(most), all[0].start.Format(clock), all[len(all)-1].start.Format(clock), nil}
	for _, m := range all {
		b, top := bar{Told: m.start.Format(clock) + ": " + tell(m)}, 100.0
		for i, count := range counts(m) {
			if count > 0 {
				height := max(1, 98*float64(count)/float64(max(1, most)))
				top -= height
				b.Parts = append(b.Parts, part{classes[i], top, height})
			}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

func (l listing) html() (template.HTML, error) {
	section := formats.Section{Title: l.Title, Remark: l.Remark, Blocks: []formats.Block{{Table: &l.Table}}}
	if l.Count == 0 {
		section.Remark = "none"
	} else if len(l.Rows) < l.Count {
		section.Remark = formats.Joined(" · ", fmt.Sprintf("%d of %s", len(l.Rows), human.Number(l.Count)), l.Remark)
	}
	return section.HTML()
}

func page(v view, refresh time.Duration) ([]byte, error) {
	traffic := newChart("Traffic", v.Minutes, []string{"called", "erred", "refused"},
		func(m minute) []int { return []int{m.calls - m.failed, m.failed, m.refused} },
		func(m minute) string {
			return fmt.Sprintf("%s, of which %s failed; %s",
				human.Counted(m.calls, "call"), human.Number(m.failed), human.Counted(m.refused, "refusal"))
		})
	tokens := newChart("Tokens", v.Minutes, []string{"good"},
		func(m minute) []int { return []int{m.tokens} }, func(m minute) string { return human.Counted(m.tokens, "token") })
	var out bytes.Buffer
	err := assets().template.Execute(&out, map[string]any{
		"View": v, "Assets": assets(), "Charts": []chart{traffic, tokens}, "Refresh": refresh.Milliseconds(),
	})
	return out.Bytes(), err
}
