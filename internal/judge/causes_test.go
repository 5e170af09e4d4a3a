package judge

import (
	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = g.It("One word that changes in many rows is one cause", func() {
	row := func(id, live, replay string) Field {
		return Field{Field: "text:" + id, Kind: Text, Target: id, Live: live, Replay: replay}
	}
	Expect(Group([]Field{row("#a", "1 apple each", "1 pear each"), row("#b", "2 apple", "2 pear"), row("#c", "3 apple", "4 apple")}, nil)).To(HaveExactElements(HaveLen(2), HaveLen(1)))
})
