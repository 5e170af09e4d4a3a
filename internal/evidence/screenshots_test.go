package evidence_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
)

func TestAlbumKeepsOneCopyOfEqualShots(t *testing.T) {
	g, shots, first := NewWithT(t), &evidence.Screenshots{}, []byte("one")
	shots.Keep(first)
	g.Expect(&shots.Keep([]byte("one"))[0]).To(BeIdenticalTo(&first[0]))
	g.Expect(shots.Keep([]byte("two"))).To(Equal([]byte("two")))
}
