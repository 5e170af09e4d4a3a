package suite

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/clonegate/clonegate/internal/sys/shard"
)

// InShard reports whether a spec belongs to a shard. That depends on its text alone, so every shard agrees on it.
func InShard(s shard.Shard, spec types.SpecReport) bool {
	key := spec.FullText()
	// Ordered specs depend on each other. The report does not say which container orders them, so take the outermost.
	if spec.IsInOrderedContainer {
		key = spec.ContainerHierarchyTexts[0]
	}
	hash := sha256.Sum256([]byte(key))
	return s.Takes(binary.BigEndian.Uint64(hash[:]))
}
