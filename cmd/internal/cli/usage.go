package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

func usageCommand(c *command) {
	c.Use, c.Short = "usage", "Count the calls of each server, tool and skill"
	c.Long = `Count the calls in the transcripts of Claude Code, Codex and Gemini CLI, and in
the gateway's audit. No server is started, and no text of a conversation is
kept or printed.`
	c.Example = `  mcp-checkup usage
  mcp-checkup usage --since 7d --client codex
  mcp-checkup usage --json --db spine_audit.db`
	var clients, databases []string
	since, flags := time.Now().Add(-usage.DefaultPeriod), c.Flags()
	flags.Var(&flagValue{kind: "WHEN", shown: "30d", set: func(text string) (err error) {
		since, err = parseSince(text, time.Now())
		return err
	}}, "since", "a date such as 2026-01-31, or a time ago such as 12h, 7d or 4w")
	c.addChoice("client", "NAME", "only this client (repeats)", discover.ClientIDs(), func(id string) { clients = append(clients, id) })
	flags.Var(&flagValue{kind: "FILE", set: func(file string) error {
		databases = append(databases, file)
		return filePath(&file).Set(file)
	}}, "db", "also read this audit database of a gateway (repeats)")
	c.addTrust()
	c.group("Which calls")
	c.addPrinting("show every tool and project")
	c.runs(func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			return errors.New("usage takes no argument; narrow it with --client or --since")
		}
		c.Options.Usage, c.NeverAsks, c.SkipsPins, c.Sources.SeeksArtifacts = true, true, true, true
		setup, err := checkup.Find(ctx, &c.Options, c.out)
		if err != nil {
			return err
		}
		defer setup.Close()
		summary, err := setup.Usage(ctx, since, clients, databases)
		if err != nil {
			return err
		}
		c.out.Warn(summary.Unread...)
		return c.print(report.UsageDocument(summary), func(style report.Style) string { return report.UsageText(summary, style) })
	})
}

func (c *command) addUsage() {
	c.Flags().BoolVar(&c.Options.Usage, "usage", false, "count the calls of the last 30 days, for checks and exports")
	c.group(groupCollecting)
}

// parseSince takes a date in the local time zone.
func parseSince(text string, now time.Time) (since time.Time, err error) {
	const day, century = 24 * time.Hour, 100 * 365
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if since, err = time.ParseInLocation(layout, text, now.Location()); err == nil && since.After(now) {
			return since, errors.New("that is in the future; name an earlier date")
		} else if err == nil {
			return since, nil
		}
	}
	ago, err := time.ParseDuration(text)
	for unit, days := range map[string]float64{"d": 1, "w": 7, "y": 365} {
		if number, hasUnit := strings.CutSuffix(text, unit); hasUnit {
			var count float64
			count, err = strconv.ParseFloat(number, 64)
			if count > 0 {
				ago = time.Duration(min(count*days, century) * float64(day))
			}
		}
	}
	if err != nil || ago <= 0 {
		return since, errors.New("use a date such as 2026-01-31, or a time ago such as 12h, 7d or 4w")
	}
	return now.Add(-ago), nil
}
