package archivereport

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// ExportText writes the result of an export for a terminal.
func ExportText(w io.Writer, result *archive.ExportResult) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Wrote %s\n  %s, %s, %s\n", display.Plain(result.File), display.Count(result.Pages, "page"), display.Count(result.Responses, "response"), byteSize(result.Bytes))
	for _, warning := range result.Warnings {
		fmt.Fprintf(&out, "\nWarning: %s.\n", display.Plain(warning))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
