package suite

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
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

// Elsewhere deals groups of specs round the shards in the order of their keys, and returns the specs that this
// shard must leave out. Each suite starts dealing at another shard, so that small suites do not all land on the first.
func (s Shard) Elsewhere(suiteName string, groups map[string][]string) []string {
	keys := make([]string, 0, len(groups))
	for key := range groups {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	hash := fnv.New32a()
	hash.Write([]byte(suiteName))
	first := int(hash.Sum32() % uint32(s.Total))
	var others []string
	mine := map[string]bool{}
	for i, key := range keys {
		for _, name := range groups[key] {
			if (first+i)%s.Total == s.Index-1 {
				mine[name] = true
			} else {
				others = append(others, name)
			}
		}
	}
	// Ginkgo skips by text, so a text that two groups share runs wherever either does.
	slices.Sort(others)
	return slices.DeleteFunc(slices.Compact(others), func(name string) bool { return mine[name] })
}
