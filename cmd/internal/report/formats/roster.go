package formats

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
)

// Roster knows every inventory that has a row of a fleet's page, so that the page's filters go beyond the few that a row names.
// A row is known by its spread. A nil roster keeps nothing.
type Roster struct {
	lines strings.Builder
	count int
	rows  map[*checkup.Spread]*Marks
}

// Marks is what the filters know of one row.
type Marks struct {
	ID int
	// On has the ids of the rows that a finding is on.
	On       []int
	byClient map[string]*holders
}

// holders lists inventories by the distance of each from the one before, in base 36. That takes about two bytes for each.
type holders struct {
	steps []byte
	last  int
}

// NewRoster returns an empty roster.
func NewRoster() *Roster { return &Roster{rows: map[*checkup.Spread]*Marks{}} }

func rosterText(text string) string { return inert.Line(human.Clip(text, longestName)) }

// Enter starts the next inventory.
func (r *Roster) Enter(file string, labels []string) {
	if r == nil {
		return
	}
	r.count++
	r.lines.WriteString("\n" + inert.Line(file))
	for _, label := range labels {
		r.lines.WriteString("\t" + rosterText(label))
	}
}

// Has notes that these clients of the present inventory have a row.
// For a finding, on lists the rows of its subjects, which must be noted first.
func (r *Roster) Has(row *checkup.Spread, clients []string, on ...*checkup.Spread) {
	if r == nil {
		return
	}
	if r.rows[row] == nil {
		r.rows[row] = &Marks{ID: len(r.rows), byClient: map[string]*holders{}}
	}
	marks := r.rows[row]
	if len(clients) == 0 {
		clients = []string{""}
	}
	for _, client := range clients {
		if marks.byClient[client] == nil {
			marks.byClient[client] = &holders{}
		}
		if h := marks.byClient[client]; h.last < r.count {
			h.steps, h.last = append(strconv.AppendInt(h.steps, int64(r.count-h.last), 36), ','), r.count
		}
	}
	for _, subject := range on {
		if id := r.rows[subject].ID; !slices.Contains(marks.On, id) {
			marks.On = append(marks.On, id)
		}
	}
}

// MarksOf returns what the filters know of a row, or nil.
func (r *Roster) MarksOf(row *checkup.Spread) *Marks {
	if r == nil {
		return nil
	}
	return r.rows[row]
}

// Lines returns an empty line, and then a line for each inventory: its file and labels, between tabs.
func (r *Roster) Lines() string { return r.lines.String() }

// Holders has a line for each client: its inventories, a tab and its name.
func (m *Marks) Holders() string {
	var lines []string
	for _, client := range slices.Sorted(maps.Keys(m.byClient)) {
		lines = append(lines, strings.TrimSuffix(string(m.byClient[client].steps), ",")+"\t"+rosterText(client))
	}
	return strings.Join(lines, "\n")
}

// FoundIn adds the note that says who in a fleet has the row.
func (r *Row) FoundIn(spread *checkup.Spread, roster *Roster) {
	r.Note(Muted.Of("in " + Places(spread)))
	r.Notes[len(r.Notes)-1].IsPlaces, r.Marks = true, roster.MarksOf(spread)
}
