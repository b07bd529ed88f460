package toolsearch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var sampleTools = []Tool{
	{Name: "scroll_up", Description: "Scrolls the page."},
	{Name: "scroll_down", Description: "Scrolls the page."},
	{Name: "parseHTTPHeaders"},
	{Name: "tidetables", Description: "For sailors."},
	{Name: "bake", Description: "Bakes loaves in the café's oven."},
	{Name: "bake_bake", Description: "Bake, bake and bake."},
	{Name: "Bake"},
	{Name: "t1", Description: "查询火车时刻表"},
	{Name: "t2", Description: "Prints PostScript."},
	{Name: "t3", InputSchema: json.RawMessage(`{"properties":{"rows":{"items":{"properties":{"zipCode":{"enum":["walnut",3]}}}}}}`)},
	{Name: "t4", InputSchema: json.RawMessage(`{"properties":{"a":{"anyOf":[{"description":"The violin to tune"}]}}}`)},
	{Name: "???", InputSchema: json.RawMessage(`{"properties":[{"`)},
}

func useCacheFolder(t *testing.T, folder string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, folder)
	}
}

func realModel(t *testing.T) string {
	folder := os.Getenv("MCP_CHECKUP_TEST_TOOLS")
	if folder == "" {
		t.Skip("set MCP_CHECKUP_TEST_TOOLS, as .ci/run does")
	}
	useCacheFolder(t, filepath.Join(folder, "cache"))
	return "all-MiniLM-L6-v2"
}

func readyRouter(t *testing.T, options Options, tools []Tool) *Router {
	router := New(t.Context(), options)
	router.SetTools(tools)
	if err := router.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	return router
}

func find(t *testing.T, router *Router, tools []Tool, query string, limit int) (names []string) {
	for _, i := range router.Find(t.Context(), query, limit) {
		names = append(names, tools[i].Name)
	}
	return names
}

func expectFirst(t *testing.T, router *Router, query, want string) {
	t.Helper()
	if got := find(t, router, sampleTools, query, 1); !slices.Equal(got, []string{want}) {
		t.Errorf("%q finds %v, want %s", query, got, want)
	}
}

func TestLexicalMatches(t *testing.T) {
	router := readyRouter(t, Options{}, sampleTools)
	for query, want := range map[string]string{
		"scrolling down": "scroll_down",
		"http":           "parseHTTPHeaders",
		"haeders":        "parseHTTPHeaders",
		"high tide":      "tidetables",
		"ＣＡＦＥ":           "bake",
		"明天的火车":          "t1",
		"postscript":     "t2",
		"zip code":       "t3",
		"walnuts":        "t3",
		"violins":        "t4",
		"bake":           "bake",
		" Bake\n":        "Bake",
		"BAKE_BAKE":      "bake_bake",
		"???":            "???",
		"violin \xff" + strings.Repeat(" x", 1<<20): "t4",
	} {
		expectFirst(t, router, query, want)
	}
}

func TestLimitsAndEmptyResults(t *testing.T) {
	router := New(t.Context(), Options{})
	if got := router.Find(t.Context(), "bake", 5); got != nil {
		t.Errorf("found %v without tools", got)
	}
	router.SetTools(sampleTools)
	for _, c := range []struct {
		query       string
		limit, want int
	}{{"page", 99, 2}, {"page", 1, 1}, {"page", 0, 0}, {"page", -1, 0}, {" ", 5, 0}, {"qqq", 5, 0}} {
		if got := router.Find(t.Context(), c.query, c.limit); len(got) != c.want {
			t.Errorf("%+v finds %v", c, got)
		}
	}
}

func TestEverydayWordsCountLess(t *testing.T) {
	tools := []Tool{{Name: "t1", Description: "good"}, {Name: "t2", Description: "kiln"}}
	if got := find(t, readyRouter(t, Options{}, tools), tools, "good kiln", 2); !slices.Equal(got, []string{"t2", "t1"}) {
		t.Errorf("found %v", got)
	}
}
