package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/cmd/internal/doctor"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// DoctorText says what was found, and how to get what is missing.
func DoctorText(w io.Writer, r *doctor.Report) error {
	var out strings.Builder
	fmt.Fprintf(&out, "clonegate %s\n", r.Version)
	for _, check := range r.Checks {
		if check.Found {
			fmt.Fprintf(&out, "  ok       %s: %s\n", check.Name, display.Plain(check.Detail))
		} else {
			fmt.Fprintf(&out, "  missing  %s, needed for %s: %s\n", check.Name, check.NeededFor, display.Plain(check.Detail))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
