package report

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Width is the number of columns that the terminal report fits.
const Width = 80

// longestText bounds what one text of a server's can take of the screen, in bytes.
const longestText = 4000

// Style says how the terminal report is drawn.
type Style struct {
	Color   bool
	Verbose bool
}

// The terminal's own sixteen colours suit both light and dark themes.
var (
	plain  = lipgloss.NewStyle()
	bold   = plain.Bold(true)
	faint  = plain.Faint(true)
	red    = plain.Foreground(lipgloss.Red)
	yellow = plain.Foreground(lipgloss.Yellow)
	green  = plain.Foreground(lipgloss.Green)
	cyan   = plain.Foreground(lipgloss.Cyan)

	severityStyles = map[sdk.Severity]lipgloss.Style{sdk.High: red, sdk.Medium: yellow, sdk.Low: cyan}
)

// span is text in one style. A page makes it inert, so it may be a server's.
type span struct {
	text  string
	style lipgloss.Style
}

type page struct {
	Style
	lines []string
	// recording, if set, takes the place of lines.
	recording *recording
}

func (p *page) String() string { return inert.ForLog(strings.Join(p.lines, "\n")) + "\n" }

func (p *page) paint(s span) string {
	s.text = human.Clip(s.text, longestText)
	text := inert.ForLog(inert.Line(s.text))
	if !p.Color || text == "" {
		return text
	}
	return s.style.Render(text)
}

func (p *page) blank() { p.lines = append(p.lines, "") }

// place keeps a file and line in one piece, so that a terminal can open it.
func (p *page) place(indent int, where string) {
	if where != "" {
		p.lines = append(p.lines, strings.Repeat(" ", indent)+p.paint(span{where, faint}))
	}
}

// paragraph wraps spans. Lines after the first are indented by hang more.
func (p *page) paragraph(indent, hang int, spans ...span) {
	if p.recording != nil {
		p.recording.paragraph(spans)
		return
	}
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(p.paint(s))
	}
	line, width, margin := "", 0, indent
	flush := func() {
		p.lines = append(p.lines, strings.Repeat(" ", margin)+line)
		line, width, margin = "", 0, indent+hang
	}
	// Breaking only at spaces keeps flags, names and paths whole, where ansi.Wrap would also break at hyphens.
	for i, word := range strings.Split(text.String(), " ") {
		// One column is left for the space that defuses a line which starts with "::".
		size := ansi.StringWidth(word)
		if width > 0 && margin+width+1+size >= Width {
			flush()
		} else if i > 0 {
			line, width = line+" ", width+1
		}
		for j, piece := range strings.Split(ansi.Hardwrap(word, Width-1-indent-hang, true), "\n") {
			if j > 0 {
				flush()
			}
			line, width = line+piece, width+ansi.StringWidth(piece)
		}
	}
	flush()
}

func (p *page) heading(title, remark string) {
	if p.recording != nil {
		p.recording.sections = append(p.recording.sections, formats.Section{Title: title, Remark: remark})
		return
	}
	if len(p.lines) > 0 {
		p.blank()
	}
	if remark != "" {
		title += "  "
	}
	p.paragraph(0, 2, span{title, bold}, span{remark, plain})
}

// dollars keeps two significant digits of a small sum, so that it never reads as zero.
func dollars(value *float64) string {
	switch {
	case value == nil:
		return "n/a"
	case *value >= 0.1 || *value == 0:
		return "$" + humanize.FormatFloat("#,###.##", *value)
	case *value >= 0.01:
		return fmt.Sprintf("$%.3f", *value)
	case *value >= 0.001:
		return fmt.Sprintf("$%.4f", *value)
	case *value >= 0.0001:
		return fmt.Sprintf("$%.5f", *value)
	}
	return fmt.Sprintf("$%.6f", *value)
}

var barEnds = []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// bar draws part of whole in eighths of a cell. Anything above nothing shows.
func bar(part, whole, cells int) string {
	if part <= 0 {
		return ""
	}
	eighths := max(1, part*cells*8/whole)
	return strings.Repeat("█", eighths/8) + barEnds[eighths%8]
}
