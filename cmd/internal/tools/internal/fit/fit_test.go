package fit_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/clonegate/clonegate/cmd/internal/tools/internal/fit"
)

func TestFit(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "fit")
}

func fitted(document string, view fit.View) *fit.Page {
	GinkgoHelper()
	page, err := fit.Object([]byte(document), view)
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Valid(page.JSON)).To(BeTrue(), "%s", page.JSON)
	return page
}

func rows(count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(`{"id":%d}`, i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

var _ = Describe("Object", func() {
	It("leaves alone what fits", func() {
		const document = `{"z":[1,2],"a":"<b>","n":12345678901234567890}`
		Expect(fitted(document, fit.View{Bytes: len(document)})).To(Equal(&fit.Page{JSON: []byte(document)}))
	})

	It("cuts the long lists, keeps the rest, and accounts for both ends", func() {
		page := fitted(`{"verdict":"FAIL","few":[1,2],"seen":{"many":`+rows(1000)+`},"last":true}`, fit.View{Bytes: 200})
		Expect(string(page.JSON)).To(Equal(`{"verdict":"FAIL","few":[1,2],"seen":{"many":` + rows(5) + `},"last":true}`))
		Expect(page.Lists).To(Equal([]fit.List{{List: "seen.many", Total: 1000, Shown: 5, NextOffset: new(5)}}))
	})

	It("accounts for a list that a filter or another list's page has emptied", func() {
		const document = `{"a":[{"kind":"Text"},{"kind":"dom"}],"b":["x"]}`
		page := fitted(document, fit.View{Bytes: 1000, Filter: `"kind":"text"`})
		Expect(string(page.JSON)).To(Equal(`{"a":[{"kind":"Text"}],"b":[]}`))
		Expect(page.Lists).To(Equal([]fit.List{{List: "a", Total: 2, Matching: new(1), Shown: 1}, {List: "b", Total: 1, Matching: new(0)}}))
		Expect(fitted(document, fit.View{Bytes: 1000, List: "b", Offset: 9}).Lists).
			To(Equal([]fit.List{{List: "a", Total: 2, NextOffset: new(0)}, {List: "b", Total: 1}}))
	})

	It("marks and counts what it shortens", func() {
		page := fitted(`{"text":"`+strings.Repeat("é", 5000)+`","list":[{"inner":`+rows(500)+`}]}`, fit.View{Bytes: 3000})
		Expect(string(page.JSON)).To(Equal(`{"text":"` + strings.Repeat("é", 1000) + fit.Mark + `","list":[{"inner":` + rows(20) + `}]}`))
		Expect(page.Shortened).To(Equal(2))
		Expect(page.Whole()).To(BeFalse())
	})

	It("gives every item exactly once, page by page, within the room", func() {
		Expect(flag.Set("rapid.seed", "1")).To(Succeed())
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			g := NewWithT(t)
			items := rapid.SliceOfN(rapid.StringN(0, 40, -1), 0, 100).Draw(t, "items")
			room := rapid.IntRange(600, 2000).Draw(t, "room")
			document, _ := fit.Encode(map[string][]string{"a": items, "b": items})
			seen := []string{}
			for offset := new(0); offset != nil; {
				page := fitted(string(document), fit.View{Bytes: room, List: "b", Offset: *offset})
				g.Expect(len(page.JSON)).To(BeNumerically("<=", room))
				var got struct{ B []string }
				g.Expect(json.Unmarshal(page.JSON, &got)).To(Succeed())
				seen, offset = append(seen, got.B...), nil
				if len(page.Lists) == 2 {
					offset = page.Lists[1].NextOffset
				}
			}
			g.Expect(seen).To(HaveExactElements(items))
		})
	})
})

func FuzzObject(f *testing.F) {
	f.Add(`{"a":[{"b":[1,2,3,4]},"text"],"c":{"d":[null]}}`, uint8(20), "b")
	f.Fuzz(func(t *testing.T, document string, room uint8, filter string) {
		if !json.Valid([]byte(document)) {
			return
		}
		if page, err := fit.Object([]byte(document), fit.View{Bytes: int(room), Filter: filter}); err == nil && !json.Valid(page.JSON) {
			t.Fatalf("not JSON: %s", page.JSON)
		}
	})
}
