package output

import (
	"fmt"
	"io"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/sys/display"
)

// MetamorphicText writes what `clonegate metamorphic` measured.
func MetamorphicText(w io.Writer, r evidence.Robustness) error {
	_, err := fmt.Fprintf(w, "%d of %s lost a match when an unrelated node was inserted (%d of %s, seed %d).\nPairing by position would have lost one in %d.\n",
		r.Lost, display.Count(r.Trees, "tree"), r.LostElements, display.Count(r.Elements, "element"), r.Seed, r.LostByPosition)
	return err
}
