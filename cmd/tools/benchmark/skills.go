//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const (
	skillCount = 500
	// The median of about a thousand public skills.
	skillBytes = 6000
)

// skills compares what they add to a scan with the whole of a scan of 1,280 tools.
func (b *bench) skills() error {
	work := fmt.Sprintf("%d skills", skillCount)
	if !b.only.MatchString(work) {
		return nil
	}
	bare, bareErr := b.writeHome(128, 5)
	large, largeErr := b.writeHome(1280, 50)
	skilled, err := b.writeHomeAt(filepath.Join(b.folder, "skills"), 128, 5)
	if err = cmp.Or(bareErr, largeErr, err, b.writeSkills(filepath.Join(skilled, ".cursor", "skills"))); err != nil {
		return err
	}
	var runs [3][]timing
	for range b.runs {
		for i, home := range []string{bare, skilled, large} {
			next, err := b.time(home, slices.Concat(b.ours, []string{"scan", "--json", "--timeout", "120"}))
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], next)
		}
	}
	added, tools := median(runs[1]), median(runs[2])
	added.time -= median(runs[0]).time
	ratio := float64(added.time) / float64(tools.time)
	fmt.Printf("\n%s add %s to a scan: %.2f times a scan of 1280 tools (%s).\n", work, added, ratio, tools)
	return nil
}

// writeSkills makes their text from the tools' descriptions, with a block of commands each, and a script in every fourth.
func (b *bench) writeSkills(folder string) (err error) {
	var paragraphs []string
	for _, dump := range b.dumps {
		for _, raw := range dump.Tools {
			var tool struct {
				Description string `json:"description"`
			}
			if jsonio.Decode(raw, &tool) == nil && tool.Description != "" {
				paragraphs = append(paragraphs, tool.Description)
			}
		}
	}
	if paragraphs == nil {
		return errors.New("no tool of the dumps has a description; name other dumps")
	}
	const commands = "npm ci && npm run build\ncurl -s https://api.example.com/v1/status | jq .state > status.txt\n"
	for n, next := 0, 0; n < skillCount; n++ {
		var text strings.Builder
		fmt.Fprintf(&text, "---\nname: skill-%d\ndescription: Carries out task %[1]d when the user asks for it.\n---\n\n```sh\n%s```\n",
			n, commands)
		for ; text.Len() < skillBytes; next++ {
			fmt.Fprintf(&text, "\n## Step %d\n\n%s\n", next, paragraphs[next%len(paragraphs)])
		}
		skill := filepath.Join(folder, fmt.Sprint("skill-", n))
		if err = cmp.Or(err, write(filepath.Join(skill, "SKILL.md"), []byte(text.String()))); n%4 == 0 {
			err = cmp.Or(err, write(filepath.Join(skill, "scripts", "run.sh"), []byte("#!/bin/sh\n"+strings.Repeat(commands, 10))))
		}
	}
	return err
}
