package live

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const (
	mostRows   = 12
	clock      = "15:04"
	dayAndTime = "2006-01-02 15:04"
)

// view is what the terminal and the page both draw.
type view struct {
	Subtitle, Warning string
	Figures           []formats.Figure
	// Minutes ends with the present one.
	Minutes                       []minute
	Running, Tools, Users, Latest listing
}

type minute struct {
	start time.Time
	tally
}

// listing is a table that may hold only the first of Count rows.
type listing struct {
	Title, Remark string
	Count         int
	formats.Table
}

func (m *model) view(database string, now time.Time) view {
	v := view{
		Subtitle: database + " since " + m.since.Format(dayAndTime), Warning: m.warning,
		Running: m.runningCalls(now), Tools: tallied("By tool", "tool", m.byTool), Users: tallied("By user", "user", m.byUser),
		Latest: m.latestEvents(now),
	}
	v.Figures = []formats.Figure{
		{Label: "Calls", Value: formats.Plain.Of(m.total.calls), Note: human.Number(m.total.failed) + " failed"},
		{Label: "Refusals", Value: ifAny(m.total.refused, formats.Bad)},
		{Label: "Tokens", Value: formats.Plain.Of(m.total.tokens), Note: "in arguments and results"},
		{Label: "Running", Value: formats.Plain.Of(len(m.running))},
	}
	for at := now.Unix()/60 - minutes + 1; at <= now.Unix()/60; at++ {
		v.Minutes = append(v.Minutes, minute{time.Unix(at*60, 0), m.byMinute[at]})
	}
	return v
}

func ifAny(count int, tone formats.Tone) formats.Span {
	if count == 0 {
		tone = formats.Plain
	}
	return tone.Of(count)
}

func texts(title string, shrinksTo int) formats.Column {
	return formats.Column{Title: title, ShrinksTo: shrinksTo}
}

func numbers(title string) formats.Column { return formats.Column{Title: title, IsNumber: true} }

// failedColumn is the place of the failures in a tallied listing.
const failedColumn = 2

func tallied(title, heading string, all tallies) listing {
	l := listing{Title: title, Count: len(all)}
	l.Columns = []formats.Column{texts(heading, 6), numbers("calls"), numbers("failed"), numbers("refused"), numbers("tokens")}
	shown, _ := formats.Some(all.busiestFirst(), mostRows)
	for _, key := range shown {
		t := all[key]
		l.Row(formats.Joined(" · ", key.own, key.server), t.calls, ifAny(t.failed, formats.Warn), ifAny(t.refused, formats.Bad), t.tokens)
	}
	return l
}

func (m *model) runningCalls(now time.Time) listing {
	l := listing{Title: "Running", Remark: "no outcome yet, or the gateway was killed", Count: len(m.running)}
	l.Columns = []formats.Column{numbers("for"), texts("user", 6), texts("tool", 14), texts("arguments", 9)}
	for _, row := range slices.Backward(keepLast(m.running, mostRows)) {
		l.Row(max(0, now.Sub(row.Time)).Truncate(time.Second), row.User, subjectOf(*row), formats.Muted.Of(argumentsOf(*row)))
	}
	return l
}

func (m *model) latestEvents(now time.Time) listing {
	l := listing{Title: "Latest events", Count: len(m.latest)}
	l.Columns = []formats.Column{
		texts("time", 0), texts("event", 9), texts("user", 5), texts("tool", 12), texts("check", 5), texts("detail", 24),
	}
	for _, row := range slices.Backward(m.latest) {
		when := row.Time.Format(time.TimeOnly)
		if row.Time.Format(time.DateOnly) != now.Format(time.DateOnly) {
			when = row.Time.Format("Jan 2 ") + when
		}
		l.Row(formats.Muted.Of(when), labelOf(*row), row.User, subjectOf(*row), row.Check, detailOf(*row))
	}
	return l
}

func subjectOf(row audit.Row) string { return formats.Joined(" · ", row.Tool, row.Server) }

// labelOf says in a word what has come of a request, and else what kind of event it is.
func labelOf(row audit.Row) formats.Span {
	switch {
	case row.IsWithholding():
		return formats.Warn.Of("withheld")
	case row.IsRefusal():
		return formats.Bad.Bold("refused")
	case row.State == audit.Unfinished:
		return formats.Info.Of("running")
	case row.State == audit.Succeeded:
		return formats.Good.Of("ok")
	case row.State != "":
		return formats.Warn.Of(string(row.State))
	case row.IsSecurity() || row.Reason != "":
		return formats.Warn.Of(formats.Spaced(row.Type))
	}
	return formats.Muted.Of(formats.Spaced(row.Type))
}

func detailOf(row audit.Row) string {
	var took string
	if row.Duration != nil {
		took = fmt.Sprintf("%.1f ms", *row.Duration)
	}
	return formats.Joined(" · ", human.Clip(row.Reason, 500), took, formats.CountedIfAny(row.Tokens, "token", ""), argumentsOf(row))
}

func argumentsOf(row audit.Row) string {
	return formats.If(string(row.Arguments) != "{}", human.Clip(string(row.Arguments), 200))
}
