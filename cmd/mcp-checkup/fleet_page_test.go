package main_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// fleetPage is that of 150 machines. All have "notes" in Cursor, and a server of their own, which is pinned.
// The last, which no row names, is in another team, and has "notes" in Codex too, a poisoned tool and a skill.
func fleetPage(t *testing.T, hostile string) string {
	t.Helper()
	folder := t.TempDir()
	server := func(name, version string, clients ...string) object {
		return object{"name": name, "transport": "stdio", "status": "not_started", "clients": clients, "config": object{
			"command": "npx", "args": []string{name + version}, "package": name, "version": strings.TrimPrefix(version, "@"),
		}}
	}
	for i := range 149 {
		writeJSON(t, filepath.Join(folder, fmt.Sprintf("%03d.json", i)), object{
			"inventory_version": 1, "labels": object{"team": "blue", "machine": fmt.Sprint("pc-", i)},
			"servers": []object{server("notes", "", "cursor"), server(fmt.Sprint("own-", i), "@1.0.0", "cursor")},
		})
	}
	setup, _ := exportSetup(t)
	var last object
	cmd := command(t, "inventory", "--tools-json", repository+"/testdata/demo/weather.json", filepath.Join(setup, "tidy"),
		"--label", "team=red", "--label", "machine=zebra")
	runJSON(t, cmd, &last)
	last["labels"].(object)["zz"+hostile] = hostile
	last["servers"] = append(last["servers"].([]any), server("notes", "", "cursor", "codex"),
		server("odd"+hostile, "@1.0.0", "zed"+hostile))
	writeJSON(t, filepath.Join(folder, "149.json"), last)
	return mustRun(t, folder, "scan", "--inventory", ".", "--only-check", "L01", "--only-check", "H02", "--format", "html")
}

func TestAFleetsPageIsSearchedAndFiltered(t *testing.T) {
	t.Parallel()
	b, page := newBrowser(t), fleetPage(t, "")
	b.open(page)
	matching := func(servers, packages, artifacts, findings int) {
		t.Helper()
		b.expect(`all("#fleet output")[0].value`,
			fmt.Sprintf("Matching: servers %d of 152 · packages %d of 151 · artifacts %d of 1 · findings %d of 2",
				servers, packages, artifacts, findings))
		b.expect(`all("[data-holders]").filter((row) => row.checkVisibility()).length`,
			fmt.Sprint(min(servers, 100)+min(packages, 100)+artifacts+findings))
	}
	const shown = `all("#lead-0 tbody tr:not([hidden])")`
	keys := func(control, typed string) {
		t.Helper()
		b.do(chromedp.SendKeys(chromedp.CSS("#fleet "+control), typed))
	}
	reset := func() { t.Helper(); b.do(chromedp.Click(chromedp.CSS("#fleet button"))) }
	matching(152, 151, 1, 2)
	keys("input", "OWN-14")
	matching(10, 10, 0, 0)
	reset()
	keys("input", "zebra notes")
	matching(1, 1, 0, 1)
	b.expect(shown+`[0].querySelector(".who").textContent`, "matches in 149.json (machine=zebra team=red zz=)")
	reset()

	// From the search box, which has the focus again, by keyboard alone.
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("high"))
	matching(1, 0, 0, 1)
	b.do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("L01"))
	matching(1, 1, 0, 1)
	b.do(chromedp.KeyEvent(kb.Home), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("team=r"))
	matching(3, 2, 1, 2)
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent("cod"))
	matching(1, 1, 0, 1)
	keys("[name=label]", kb.ArrowUp) // no machine of the blue team has Codex
	matching(0, 0, 0, 0)
	b.expect(`all(".none").filter((note) => note.checkVisibility()).length`, "4")
	reset()

	b.do(chromedp.Click(chromedp.CSS("#lead-0 th button")), chromedp.Click(chromedp.CSS("#lead-0 th button")))
	b.expect(`[`+shown+`.length, `+shown+`[0].querySelector(".strong").textContent]`, "100,weather")
	b.do(chromedp.Click(chromedp.CSS("#lead-0 .more")))
	b.expect(`[`+shown+`.length, all("#lead-0 .more")[0].hidden]`, "152,true")

	b.open(strings.Replace(page, "<script>", "<script>;", 1)) // the policy lets no changed script run
	b.expect(`[all("[data-holders]").filter((row) => row.checkVisibility()).length, all("input, select, button").length]`, "306,0")
}

func TestAFleetsPageRunsNothingOfAMachines(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	texts := hostileTexts(b.server.URL + "/stray")
	b.expectInert(fleetPage(t, texts[0]+texts[6]+strings.Join(texts, "\t")))
	b.do(chromedp.EmulateViewport(360, 700), chromedp.SendKeys(chromedp.CSS("#fleet [name=client]"), "zed"))
	b.do(chromedp.SendKeys(chromedp.CSS("#fleet input"), "<script>window.hacked"))
	b.expect(`[window.hacked, all("script").length, document.documentElement.scrollWidth <= innerWidth]`, ",1,true")
	b.expect(`all("[data-holders]:not([hidden]) .who").map((who) => who.textContent.includes("</script>"))`, "true,true")
}
