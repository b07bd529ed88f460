package formats

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

// The picture is drawn for this ratio of width to height, and has this many colours.
const (
	pictureShape = 2.0
	colours      = 10
)

// tile is a server or a tool in the picture.
type tile struct {
	Name, Label string
	Tokens      int
	// IsRest is true if it stands for several small ones.
	IsRest bool
	// Class gives a server's colour, or the severity of a tool's worst finding.
	Class string
	Box   template.CSS
	Tools []tile
	// shape is its width over its height.
	shape float64
}

// picture gives each server and tool an area that goes with its tokens.
func (p *page) picture() []tile {
	var servers []tile
	for _, tools := range lists.GroupBy(p.Weights.Tools, func(tool Tool) string { return tool.Server }) {
		server, prefix := tile{Name: tools[0].Server}, sharedPrefix(tools)
		for _, tool := range tools {
			next := tile{Name: tool.Name, Label: tool.Name[len(prefix):], Tokens: tool.Tokens}
			if findings := p.FindingsOn(tool); findings != nil {
				next.Class = string(findings[0].Severity)
			}
			server.Tools, server.Tokens = append(server.Tools, next), server.Tokens+tool.Tokens
		}
		servers = append(servers, server)
	}
	servers = arrange(servers, p.Total/400, "server", pictureShape)
	for i := range servers {
		servers[i].Class, servers[i].Tools = fmt.Sprint("c", i%colours), arrange(servers[i].Tools, p.Total/3000, "tool", servers[i].shape)
	}
	return servers
}

// sharedPrefix returns a first word that all tools have, such as "browser_", which would be all that a small tile shows.
func sharedPrefix(tools []Tool) string {
	if len(tools) < 3 {
		return ""
	}
	prefix := tools[0].Name[:strings.IndexAny(tools[0].Name, "_-.")+1]
	if slices.ContainsFunc(tools, func(tool Tool) bool { return !strings.HasPrefix(tool.Name, prefix) || tool.Name == prefix }) {
		return ""
	}
	return prefix
}

// arrange puts the tiles in a box of this shape. Those that would be too small to see become one.
func arrange(tiles []tile, least int, noun string, shape float64) []tile {
	tiles = slices.DeleteFunc(tiles, func(t tile) bool { return t.Tokens <= 0 })
	slices.SortStableFunc(tiles, func(a, b tile) int { return cmp.Compare(b.Tokens, a.Tokens) })
	if small := slices.IndexFunc(tiles, func(t tile) bool { return t.Tokens < least }); small >= 0 && small < len(tiles)-1 {
		rest := tile{Name: human.Counted(len(tiles)-small, "small "+noun), Tokens: sumOf(tiles[small:]), IsRest: true}
		tiles = append(tiles[:small], rest)
	}
	if len(tiles) > 0 {
		split(tiles, 0, 0, shape, 1, shape)
	}
	return tiles
}

func sumOf(tiles []tile) (sum int) {
	for _, next := range tiles {
		sum += next.Tokens
	}
	return sum
}

// split halves the weight, and cuts the box across its longer side, which keeps the tiles a little wider than high, as labels need.
func split(tiles []tile, x, y, width, height, wholeWidth float64) {
	if len(tiles) == 1 {
		tiles[0].shape = width / height
		tiles[0].Box = template.CSS(fmt.Sprintf("left:%.3f%%;top:%.3f%%;width:%.3f%%;height:%.3f%%",
			100*x/wholeWidth, 100*y, 100*width/wholeWidth, 100*height))
		return
	}
	total, count, first := sumOf(tiles), 1, tiles[0].Tokens
	for ; count < len(tiles)-1 && 2*first+tiles[count].Tokens <= total; count++ {
		first += tiles[count].Tokens
	}
	if part := float64(first) / float64(total); width >= 1.5*height {
		split(tiles[:count], x, y, width*part, height, wholeWidth)
		split(tiles[count:], x+width*part, y, width*(1-part), height, wholeWidth)
	} else {
		split(tiles[:count], x, y, width, height*part, wholeWidth)
		split(tiles[count:], x, y+height*part, width, height*(1-part), wholeWidth)
	}
}
