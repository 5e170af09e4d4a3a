package evidence_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
)

func TestAlbumKeepsOneCopyOfEqualShots(t *testing.T) {
	g, album, first := NewWithT(t), &evidence.Album{}, []byte("one")
	album.Keep(first)
	g.Expect(&album.Keep([]byte("one"))[0]).To(BeIdenticalTo(&first[0]))
	g.Expect(album.Keep([]byte("two"))).To(Equal([]byte("two")))
}
