package search

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

func TestMadeUpIDsAreOneGroup(t *testing.T) {
	for label, group := range map[string]string{
		`#todo-8jy7XunOEAaQTSZURDqzT "Eat"`: "#todo-*", "#todo-UwtGWhdGf-BWZYH42IAg5": "#todo-*", "#row1798756257000": "#row*", "#3f2b8c1e-77aa-4d02-9c11-0b6f3a52d8e4": "#*",
		"#password2": "#password2", "#saveAllDraftsButton": "#saveAllDraftsButton", "#FIRST_NAME": "#FIRST_NAME", `button.btn.on "Go"`: "button.btn",
	} {
		NewWithT(t).Expect(groupOf(label)).To(Equal(group), label)
	}
}

func TestAJourneyIsMadeForAButtonThatUndoes(t *testing.T) {
	h, opened := newHistory(), &trail{}
	opened.Steps = []archive.Action{{Do: explore.Wait}, {Do: explore.Click, On: &archive.Control{Label: "#edit"}}}
	h.see(offer{name: "hover", steps: []explore.Step{{Do: explore.Hover}}}, position{opened, 1})
	h.see(offer{name: "cancel", group: "cancel", late: true, steps: []explore.Step{{Do: explore.Click, On: explore.Candidate{Clickable: true}}}}, position{opened, 2})
	next, _ := h.takeFrontier()
	NewWithT(t).Expect(next.offer).To(Equal("cancel"))
	NewWithT(t).Expect(next.Steps).To(Equal(opened.Steps))
}
