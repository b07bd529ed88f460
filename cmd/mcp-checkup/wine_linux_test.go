package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Go's runtime needs ProcessPrng from bcryptprimitives.dll, which Wine 8.0 lacks.
const processPrngExport = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// TestTheWindowsTestsUnderWine runs the tests in paths_windows_test.go.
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

	runIn(t, repository, "env", "GOOS=windows", "GOARCH=amd64", "go", "build", "-o", folder+"/", "./cmd/mcp-checkup", "./testdata/fixture")
	runIn(t, repository, "env", "GOOS=windows", "GOARCH=amd64", "go", "test", "-c", "-o", folder+"/test.exe", "./cmd/mcp-checkup")
	t.Setenv("MCP_CHECKUP_TEST_BINARIES", "Z:"+strings.ReplaceAll(folder, "/", `\`))
	output := runIn(t, repository+"/cmd/mcp-checkup", "wine", folder+"/test.exe", "-test.run", "^TestWindows", "-test.v")
	if t.Log(output); !strings.Contains(output, "--- PASS: TestWindows") {
		t.Error("no test ran")
	}
}
