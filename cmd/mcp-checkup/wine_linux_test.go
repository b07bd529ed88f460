package main_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Go's runtime needs ProcessPrng from bcryptprimitives.dll, which Wine 8.0 lacks.
const processPrngExport = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// Wine 8.0 also lacks the call with which os.RemoveAll deletes, so Go is told to use the one for older file systems.
const olderDeletion = `package main

import _ "unsafe"

//go:linkname deletesTheOldWay internal/syscall/windows.TestDeleteatFallback
var deletesTheOldWay bool

func init() { deletesTheOldWay = true }
`

// wineScripts are known to pass under Wine.
var wineScripts = strings.Fields(`
	actions all_projects allow_list analyze app_only approvals artifact_discovery artifact_packs artifact_pins artifact_pins_folder
	artifact_pins_private artifact_reports authoring capability_corrections costs denied empty_configs fix fix_clients fleet
	fleet_artifacts fleet_diff formats gates gateway gateway_carried grade_incomplete grade_launch http no_connect pack_copy packs
	poisoned_file_kinds poisoned_files policy_export released scorecard scorecard_source settings source_places stored_run unknown
	verdict_formats waiver_scope waivers weight`)

// A process takes many times as long to start under Wine, so only a part of the tests runs there. With -wine=. all of them do.
var wineTests = flag.String("wine", "^TestWindows|^TestTranscripts$|^TestScripts$/^("+strings.Join(wineScripts, "|")+")$",
	"the tests to run under Wine")

// TestTheWindowsTestsUnderWine builds this package's tests for Windows, and runs them.
func TestTheWindowsTestsUnderWine(t *testing.T) {
	realTools(t)
	if _, err := exec.LookPath("wine"); err != nil {
		t.Skip("install wine and binutils-mingw-w64-x86-64")
	}
	folder, prefix := t.TempDir(), t.TempDir()
	t.Setenv("WINEPREFIX", prefix)
	t.Setenv("WINEDEBUG", "-all")
	t.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=") // no downloads, and no menu entries
	t.Cleanup(func() {
		// Each ends or awaits the server of this prefix alone.
		_, _ = exec.Command("wineserver", "--kill").Run(), exec.Command("wineserver", "--wait").Run()
	})
	runIn(t, folder, "wine", "wineboot", "--init")
	library := prefix + "/drive_c/windows/system32/bcryptprimitives.dll"
	if _, err := os.Stat(library); err != nil {
		if _, err := exec.LookPath("x86_64-w64-mingw32-ld"); err != nil {
			t.Skip("this Wine cannot start Go programs; install a newer one, or binutils-mingw-w64-x86-64")
		}
		writeText(t, folder+"/prng.def", processPrngExport)
		runIn(t, folder, "x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, "prng.def")
	}
	// Wine serves \\localhost\C$ from this link.
	share := prefix + "/dosdevices/unc/localhost/C$"
	if err := os.MkdirAll(filepath.Dir(share), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(prefix+"/drive_c", share); err != nil {
		t.Fatal(err)
	}

	added := object{repository + "/cmd/mcp-checkup/wine.go": writeText(t, folder+"/wine.go", olderDeletion)}
	writeJSON(t, folder+"/overlay.json", object{"Replace": added})
	build := func(verb string, args ...string) {
		t.Helper()
		line := []string{"GOOS=windows", "GOARCH=amd64", "go", verb, "-overlay", folder + "/overlay.json", "-ldflags=-w -checklinkname=0"}
		runIn(t, repository, "env", append(line, args...)...)
	}
	build("build", "-o", folder+"/", "./cmd/mcp-checkup", "./testdata/fixture")
	build("test", "-vet=off", "-c", "-o", folder+"/test.exe", "./cmd/mcp-checkup")
	t.Setenv("MCP_CHECKUP_TEST_BINARIES", "Z:"+strings.ReplaceAll(folder, "/", `\`))
	t.Setenv("MCP_CHECKUP_TEST_TOOLS", "") // they are for Linux
	output := runIn(t, repository+"/cmd/mcp-checkup", "wine", folder+"/test.exe", "-test.run", *wineTests, "-test.v")
	passed, skipped := strings.Count(output, "--- PASS"), strings.Count(output, "--- SKIP")
	if t.Logf("%d passed, and %d were skipped", passed, skipped); passed == 0 {
		t.Error("no test ran")
	}
}
