package shard_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/sys/shard"
)

func TestParseRefusesWhatIsNotAShard(t *testing.T) {
	for _, text := range []string{"0/2", "3/2", "1", "1/2/3", "a/b", "1/9999"} {
		NewWithT(t).Expect(shard.Parse(text)).Error().To(MatchError(ContainSubstring("give one like 2/4")), text)
	}
}

func TestShardsTakeTurns(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string][]uint64{"": {0, 1, 2, 3}, "1/3": {0, 3}, "2/3": {1}, "3/3": {2}} {
		part, err := shard.Parse(text)
		g.Expect(err).NotTo(HaveOccurred())
		var taken []uint64
		for n := range uint64(4) {
			if part.Takes(n) {
				taken = append(taken, n)
			}
		}
		g.Expect(taken).To(Equal(want), text)
	}
}
