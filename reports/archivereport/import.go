package archivereport

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// ImportText writes the result of an import for a terminal.
func ImportText(w io.Writer, result *archive.ImportResult) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Imported %s into %s\n  %s\n", display.Plain(display.Clip(result.URL, 300)), display.Plain(result.Archive), archiveSize(result.Counts))
	for _, warning := range result.Warnings {
		fmt.Fprintf(&out, "\nWarning: %s.\n", display.Plain(warning))
	}
	writeLists(&out, wording.Of(w), "inspect", gapLists(result.Gaps))
	out.WriteString("\nCredentials are removed, but what a page showed of its user is kept: check that before you share the archive.\n")
	_, err := io.WriteString(w, out.String())
	return err
}
