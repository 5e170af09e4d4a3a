package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/explore"
)

var _ = Describe("A sign-in form", func() {
	field := func(input, names string, submitter int) explore.Candidate {
		return explore.Candidate{Input: input, Field: explore.Field{Names: names, Submitter: submitter}, Facts: explore.Facts{Page: "http://shop.test/"}}
	}
	button := func(id int, name string) explore.Candidate {
		return explore.Candidate{ID: id, Name: name, Clickable: true}
	}

	It("is told from a search box and a form that makes an account", func() {
		form, _ := explore.FindSignIn([]explore.Candidate{
			field("email", "new address", 1), field("password", "choose one", 1), button(1, "Create account"),
			field("email", "address", 2), field("text", "search", 3), field("password", "password", 2), button(2, "Go"), button(3, "Find"),
		})
		Expect(form).To(And(HaveField("User.Field.Names", "address"), HaveField("Password.Field.Names", "password"), HaveField("Submit.Name", "Go")))
	})

	DescribeTable("is not", func(controls ...explore.Candidate) {
		_, found := explore.FindSignIn(controls)
		Expect(found).To(BeFalse())
	},
		Entry("one that asks twice", field("password", "password", 1), field("password", "again", 1), button(1, "OK")),
		Entry("one that confirms a deletion", field("password", "password", 1), button(1, "Delete account")),
		Entry("a newsletter's", field("email", "email", 1), button(1, "Continue")),
		Entry("an empty page"),
	)

	It("may ask for the name first, on a sign-in page", func() {
		name := field("email", "email", 0)
		name.Facts.Page = "http://shop.test/login?next=/"
		form, _ := explore.FindSignIn([]explore.Candidate{name, button(1, "Next")})
		Expect(form).To(And(HaveField("User.Input", "email"), HaveField("Password", BeNil()), HaveField("Submit.Name", "Next")))
	})
})
