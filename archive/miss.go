package archive

import (
	"errors"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

// Miss is a request that an archive could not answer.
type Miss struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Reason string `json:"reason"`
	// Nearest is the closest recorded request, and VolatileQueryKeys the keys that would have matched it.
	Nearest           string   `json:"nearest,omitempty"`
	VolatileQueryKeys []string `json:"volatileQueryKeys,omitempty"`
}

// Err says why the request missed, and which setting would mend that.
func (m Miss) Err() error {
	reason := m.Reason
	if m.Nearest != "" {
		reason += "; the nearest entry is " + m.Nearest
	}
	if len(m.VolatileQueryKeys) == 0 {
		return errors.New(reason)
	}
	return wording.Errorf("%s; capture again with %v", reason, wording.Setting("volatileQueryKeys").Is(m.VolatileQueryKeys...))
}
