package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

var _ = DescribeTable("A field's values", func(input string, field explore.Field, first string, others ...any) {
	values := explore.Values(explore.Candidate{Input: input, Field: field}, explore.Vocabulary{Shown: []string{"Lamp"}, Words: []string{"SPRING10"}, Numbers: []string{"60"}})
	Expect(values[0]).To(Equal(first))
	Expect(values).To(ContainElements(others...))
},
	Entry("go one past each bound", "number", explore.Field{Min: "18", Max: "99"}, "45", "18", "99", "17", "100", "60", "61", ""),
	Entry("keep a slider within its range", "range", explore.Field{Max: "10"}, "4", "0", "10"),
	Entry("come from the page and its code", "search", explore.Field{}, "Milk", "lamp", "SPRING10", "  ", ""),
	Entry("fit its name", "text", explore.Field{Names: "Your e-mail"}, "ann@example.test", ""),
	Entry("fit its pattern", "text", explore.Field{Pattern: `[A-Z]{2}-\d{3}`}, "AA-111", "x"),
	Entry("fit its length", "text", explore.Field{MinLength: 6, MaxLength: 7}, "Milkaa", "wwwwwwww"),
	Entry("pass over a prompt", "select", explore.Field{Options: []string{"Choose", "S", "M"}}, "S", "M", "Choose"),
)

var _ = DescribeTable("The conditions for a media query", func(query string, want ...string) {
	sizes, others := explore.ConditionsFor([]string{query}, archive.Settings{Width: 1280, Height: 720})
	var described []string
	for _, step := range append(sizes, others...) {
		described = append(described, explore.Describe(step))
	}
	Expect(described).To(HaveExactElements(want))
},
	Entry(nil, "(max-width: 600px)", "resize the window to 600x720", "resize the window to 601x720"),
	Entry(nil, "screen and (min-width: 48em)", "resize the window to 767x720", "resize the window to 768x720"),
	Entry(nil, "(max-width: 575.98px)", "resize the window to 575x720", "resize the window to 576x720"),
	Entry(nil, "(400px <= height)", "resize the window to 1280x320", "resize the window to 1280x399", "resize the window to 1280x400"),
	Entry(nil, "print, (prefers-color-scheme: light)", "emulate prefers-color-scheme: dark", "emulate print"),
	Entry(nil, "screen"),
)
