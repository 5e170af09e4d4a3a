package shellscan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/shellscan"
)

// FuzzScan checks that no command makes Scan panic or name a relative path. Scan runs nothing.
func FuzzScan(f *testing.F) {
	commands, err := os.ReadFile("../guard/testdata/blocked.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(commands)) {
		f.Add(strings.ReplaceAll(line, "⏎", "\n"))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		if strings.Contains(command, "/*") {
			t.Skip("walks the whole disk")
		}
		writes, _ := shellscan.Scan(command, dir, nil)
		for _, write := range writes {
			if write.Path != "" && !filepath.IsAbs(write.Path) {
				t.Errorf("%q writes to the relative path %q", command, write.Path)
			}
		}
	})
}
