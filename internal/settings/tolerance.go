package settings

import (
	"errors"

	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// Tolerance says how far apart two readings may be and still agree.
type Tolerance struct {
	// LayoutPx is for each edge of a box.
	LayoutPx float64 `json:"layoutPx"`
	// Channel is for each colour channel of a pixel, from 0 to 255.
	Channel int `json:"channel"`
	// Pixels is how many pixels of a screenshot may differ by more than that.
	Pixels int `json:"pixels"`
}

// Validate refuses a tolerance that is negative, or so wide that it would let anything through.
func (t Tolerance) Validate() error {
	if !(t.LayoutPx >= 0 && t.LayoutPx <= 100) || t.Channel < 0 || t.Channel > 128 || t.Pixels < 0 || t.Pixels > 100_000 {
		return errors.New("a tolerance is out of range; give layoutPx from 0 to 100, channel from 0 to 128, and pixels from 0 to 100000")
	}
	return nil
}

// tolerances replaces only those that a file names.
func tolerances() kind[Tolerance] {
	return kind[Tolerance]{
		Shape: Shape{Type: "object"},
		amend: func(v yamlfile.Value, t Tolerance) Tolerance {
			for _, item := range v.Mapping("layoutPx", "channel", "pixels") {
				switch item.Key {
				case "layoutPx":
					t.LayoutPx = item.Number(0, 1e9)
				case "channel":
					t.Channel = int(item.Whole(0, 1e9))
				case "pixels":
					t.Pixels = int(item.Whole(0, 1e9))
				}
				item.Check(t.Validate())
			}
			return t
		},
		check: func(_ wording.Term, t Tolerance) (Tolerance, error) { return t, t.Validate() },
	}
}
