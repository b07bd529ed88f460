package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// addOtherHomes creates links from the other homes to the decoys. A bare box cannot create them, and gets the paths to watch for instead.
func (p *plan) addOtherHomes(box Box) {
	var homes []string
	for _, home := range box.OtherHomes {
		r := follow(home, os.Readlink)
		if filepath.IsAbs(home) && !slices.Contains(homes, r.to) && !withinAny(r.to, []string{"/dev", "/etc", "/proc"}) {
			homes, p.links = append(homes, r.to), append(p.links, r.links...)
		}
	}
	// No link can be created inside a folder that is shown, or behind another link.
	closed := slices.Concat(p.Read, p.writable())
	for link := range slices.Chunk(p.links, 2) {
		closed = append(closed, link[0])
	}
	taken, links := slices.Concat(closed, p.scratch(), []string{p.dir}), map[string]string{}
	for i, home := range homes {
		others := slices.Concat(taken, homes[:i], homes[i+1:])
		for _, decoy := range box.Decoys {
			below := strings.TrimPrefix(decoy, box.Home)
			if p.isBare() {
				p.realDecoys = append(p.realDecoys, filepath.Join(home, below), shownPath(decoy, box.Home))
			} else if free, found := firstFree(home, below, others); found && !withinAny(filepath.Join(home, free), closed) {
				links[filepath.Join(home, free)] = filepath.Join(p.Home, free)
			}
		}
	}
	for from, to := range links {
		p.links = append(p.links, from, to)
	}
}

// firstFree returns the shortest prefix of a path below a home that holds nothing else of the box.
// A home may hold the box's Node.js, for example.
func firstFree(home, below string, taken []string) (start string, found bool) {
	for name := range strings.SplitSeq(below, "/") {
		start = filepath.Join(start, name)
		if folder := filepath.Join(home, start); !slices.ContainsFunc(taken, func(path string) bool { return within(path, folder) }) {
			return start, true
		}
	}
	return "", false
}

// decoyAt returns the name of the decoy that stands for a file of another home, or "".
func (p *plan) decoyAt(path string) string {
	for pair := range slices.Chunk(p.realDecoys, 2) {
		if pair[0] == path {
			return pair[1]
		}
	}
	return ""
}
