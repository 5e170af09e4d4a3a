package archive

import "strings"

// Miss is a request that an archive could not answer.
type Miss struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Reason string `json:"reason"`
	// Nearest is the closest recorded request, and VolatileQueryKeys the keys that would have matched it.
	Nearest           string   `json:"nearest,omitempty"`
	VolatileQueryKeys []string `json:"volatileQueryKeys,omitempty"`
}

// Advice says why the request missed, and which flag would mend that.
func (m Miss) Advice() string {
	advice := m.Reason
	if m.Nearest != "" {
		advice += "; the nearest entry is " + m.Nearest
	}
	if len(m.VolatileQueryKeys) > 0 {
		advice += "; capture again with --volatile-query-key " + strings.Join(m.VolatileQueryKeys, " --volatile-query-key ")
	}
	return advice
}
