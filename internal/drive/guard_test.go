package drive

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

func TestOnlyAReadInTheSameFrameIsSuperseded(t *testing.T) {
	for _, c := range []struct {
		frame, method, url string
		remain             int
	}{
		{"top", "GET", "/a", 1},
		{"child", "GET", "/a", 2},
		{"top", "POST", "/a", 2},
	} {
		p := &Page{}
		p.log.addHeld(archive.Held{Method: c.method, URL: c.url})
		p.supersede(c.frame)
		p.log.addHeld(archive.Held{Method: "GET", URL: "/b"})
		p.supersede("top")
		NewWithT(t).Expect(p.log.held).To(And(HaveLen(c.remain), ContainElement(HaveField("URL", "/b"))), "%+v", c)
	}
}
