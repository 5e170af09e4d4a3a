package digest_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/digest"
)

func TestAlbumKeepsOneCopyOfEqualShots(t *testing.T) {
	g, album, first := NewWithT(t), &digest.Album{}, []byte("one")
	album.Keep(first)
	g.Expect(&album.Keep([]byte("one"))[0]).To(BeIdenticalTo(&first[0]))
	g.Expect(album.Keep([]byte("two"))).To(Equal([]byte("two")))
}
