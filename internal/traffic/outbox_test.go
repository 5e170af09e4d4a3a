package traffic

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
		o := &outbox{}
		o.BeginStep(archive.Action{Do: "click"})
		o.note(archive.Held{Kind: "navigation", Method: c.method, URL: c.url}, c.frame)
		o.note(archive.Held{Kind: "navigation", Method: "GET", URL: "/b"}, "top")
		NewWithT(t).Expect(o.Held()).To(And(HaveLen(c.remain), ContainElement(HaveField("URL", "/b"))), "%+v", c)
	}
}
