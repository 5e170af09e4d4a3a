package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/onsi/ginkgo/v2/types"
)

const maxShards = 1024

// Shard is one of the parts that a run is split into. The zero Shard is the whole run.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Total int `json:"total"`
}

// ParseShard reads I/N. An empty text is the whole run.
func ParseShard(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, total, _ := strings.Cut(strings.TrimSpace(text), "/")
	var s Shard
	s.Index, _ = strconv.Atoi(index)
	s.Total, _ = strconv.Atoi(total)
	if !s.valid() {
		return Shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N and N at most %d; give one like 2/4", text, maxShards)
	}
	return s, nil
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Total && s.Total <= maxShards }

// String spells the shard as ParseShard reads it.
func (s Shard) String() string {
	if s.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Total)
}

// Has reports whether a spec belongs to this shard. That depends on its text alone, so every shard agrees on it.
func (s Shard) Has(spec types.SpecReport) bool {
	if s.Total <= 1 {
		return true
	}
	key := spec.FullText()
	// Ordered specs depend on each other. The report does not say which container orders them, so take the outermost.
	if spec.IsInOrderedContainer {
		key = spec.ContainerHierarchyTexts[0]
	}
	hash := sha256.Sum256([]byte(key))
	return binary.BigEndian.Uint64(hash[:])%uint64(s.Total) == uint64(s.Index-1)
}
