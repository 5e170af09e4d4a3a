package matchers

import (
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/archive"
)

// BeCompleteArchive succeeds for an archive that is intact, whose capture ran to the end, and that lacks no body.
// It takes the archive's directory or an archive.Inspection. For a directory that is no archive it returns an error.
func BeCompleteArchive() types.GomegaMatcher {
	return &matcher[archive.Inspection]{name: "BeCompleteArchive", read: readInspection, match: func(i *archive.Inspection) (bool, error) {
		return i.Complete && i.Integrity.OK, nil
	}, explain: func(i *archive.Inspection, matched bool) string {
		switch {
		case matched:
			return fmt.Sprintf("Expected %s to be damaged or incomplete, but it is complete.", oneLine(i.Archive))
		case !i.Integrity.OK:
			return listDamage(i) + "Next: restore it from where it came from, or capture the page again."
		}
		return listGaps(i) + "Next: remove the cause of each gap, and capture the page again."
	}}
}

func readInspection(name string, actual any) (*archive.Inspection, error) {
	dir, isDir := actual.(string)
	if !isDir {
		return read[archive.Inspection](name, actual)
	}
	inspection, err := archive.Inspect(dir)
	if err != nil {
		return nil, noVerdict("%s cannot judge: %s", name, oneLine(err.Error()))
	}
	return inspection, nil
}
