// Package shard reads --shard I/N, which splits a run's pages, specs or corpus entries between machines,
// and the reports of the shards, for a merge.
package shard

import (
	"fmt"
	"strconv"
	"strings"
)

const maxTotal = 1024

// Shard is one of the parts that a run is split into. The zero Shard is the whole run.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Total int `json:"total"`
}

// Parse reads I/N. An empty text is the whole run.
func Parse(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, total, _ := strings.Cut(strings.TrimSpace(text), "/")
	var s Shard
	s.Index, _ = strconv.Atoi(index)
	s.Total, _ = strconv.Atoi(total)
	if !s.Valid() {
		return Shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N and N at most %d; give one like 2/4", text, maxTotal)
	}
	return s, nil
}

// Valid reports whether s is a part that Parse would accept.
func (s Shard) Valid() bool { return 1 <= s.Index && s.Index <= s.Total && s.Total <= maxTotal }

// String spells the shard as Parse reads it.
func (s Shard) String() string {
	if s.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Total)
}

// Takes reports whether the item with number n, from 0, belongs to s.
func (s Shard) Takes(n uint64) bool { return s.Total <= 1 || n%uint64(s.Total) == uint64(s.Index-1) }
