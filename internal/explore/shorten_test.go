package explore_test

import (
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/explore"
)

var _ = Describe("Shorten", func() {
	It("keeps just the steps that are needed, in their order", func() {
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			steps := random.Perm(random.IntN(30))
			given := slices.Clone(steps)
			needed := slices.DeleteFunc(slices.Clone(steps), func(int) bool { return random.IntN(5) > 0 })
			Expect(explore.Shorten(steps, 1000, func(left []int) bool {
				return !slices.ContainsFunc(needed, func(step int) bool { return !slices.Contains(left, step) })
			})).To(HaveExactElements(needed))
			Expect(steps).To(Equal(given))
		}
	})

	It("removes a step that only another removed step needed", func() {
		holds := func(left []string) bool {
			return slices.Contains(left, "save") && (!slices.Contains(left, "lock") || slices.Contains(left, "unlock"))
		}
		Expect(explore.Shorten([]string{"lock", "save", "unlock"}, 100, holds)).To(Equal([]string{"save"}))
	})

	It("asks no more often than it may, and returns a sequence that holds", func() {
		asked := 0
		left := explore.Shorten([]int{1, 2, 3, 4, 5, 6, 7, 8}, 2, func(left []int) bool {
			asked++
			return slices.Contains(left, 2)
		})
		Expect(asked).To(Equal(2))
		Expect(left).To(Equal([]int{1, 2, 3, 4}))
	})
})
