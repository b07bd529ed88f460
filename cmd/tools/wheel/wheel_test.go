package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
)

func TestFileNames(t *testing.T) {
	for _, test := range []struct{ version, target, want string }{
		{"2.0.0", "windows/arm64", "mcp_checkup-2.0.0-py3-none-win_arm64.whl"},
		{"2.1.0-rc.1", "darwin/arm64", "mcp_checkup-2.1.0rc1-py3-none-macosx_12_0_arm64.whl"},
		{"10.0.0-beta.2", "windows/amd64", "mcp_checkup-10.0.0b2-py3-none-win_amd64.whl"},
		{"2.0.0-dev.17", "linux/arm64",
			"mcp_checkup-2.0.0.dev17-py3-none-manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64.whl"},
		{"1.0.1", "linux/amd64", "use 2.0.0 or above"},
		{"2.0.0-SNAPSHOT-2a9f7fd", "linux/amd64", "does not suit a wheel"},
		{"2.0.0", "plan9/amd64", "no platform tag"},
	} {
		wheel, err := newWheel(test.version, test.target)
		if err == nil && wheel.fileName() != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s for %s: got %s, %v; want %s", test.version, test.target, wheel.fileName(), err, test.want)
		}
	}
}

func TestOnlyTheProgramIsExecutableAndNoClockIsRead(t *testing.T) {
	for target, program := range map[string]string{"linux/amd64": "mcp-checkup", "windows/amd64": "mcp-checkup.exe"} {
		wheel, _ := newWheel("2.0.0", target)
		archive, err := pack(wheel.files([]byte("binary"), []byte("readme"), []byte("license")))
		if err != nil {
			t.Fatal(err)
		}
		reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		if err != nil {
			t.Fatal(err)
		}
		program = "mcp_checkup-2.0.0.data/scripts/" + program
		if data, err := fs.ReadFile(reader, program); string(data) != "binary" {
			t.Errorf("%s holds %q, %v", program, data, err)
		}
		const sizesFollowData = 0x8
		for _, entry := range reader.File {
			if (entry.Mode() == 0o755) != (entry.Name == program) || entry.Modified.Year() != 1980 || entry.Flags&sizesFollowData != 0 {
				t.Errorf("%s: mode %v, date %v, flags %#x", entry.Name, entry.Mode(), entry.Modified, entry.Flags)
			}
		}
	}
}
