package dossier_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
)

func handler(body string) string { return app("app.post('/login', (req, res) => {\n" + body + "\n});") }

const pinCheck = "if (req.body.pin === '4821') res.end();"

var _ = Describe("a case", func() {
	It("is not opened by a plain route", func() {
		Expect(ingest(handler("// Sends the todo list.\nres.json(todos);")).Cases).To(BeEmpty())
	})

	DescribeTable("has the status that its comments allow:",
		func(body string, status dossier.Status, decision dossier.Decision) {
			Expect(ingest(handler(body)).Cases).To(HaveExactElements(And(HaveField("Status", status), HaveField("Decision", decision))))
		},
		Entry("stated intent", "// Answers 200 on purpose.\nres.end();", dossier.StatusAgreed, dossier.Intentional),
		Entry("a FIXME", "// FIXME: answers 200 for anyone\nres.end();", dossier.StatusAgreed, dossier.Bug),
		Entry("a task", "// TODO: add paging\nres.end();", dossier.StatusOpen, dossier.Decision("")),
		Entry("a question", "// Is this intentional?\nres.end();", dossier.StatusOpen, dossier.Decision("")),
		Entry("comments that disagree", "// By design.\na();\n// FIXME: leaks\nb();", dossier.StatusOpen, dossier.Decision("")),
		Entry("a smell alone", pinCheck, dossier.StatusOpen, dossier.Decision("")),
		Entry("a smell with intent on it", "// Deliberate: it is a kiosk.\n"+pinCheck, dossier.StatusAgreed, dossier.Intentional),
		Entry("a smell beside other intent", "// Sorted by name on purpose.\nsort();\n"+pinCheck, dossier.StatusOpen, dossier.Decision("")),
	)

	It("links near-duplicate components", func() {
		gate := func(name, pin string) string {
			return fmt.Sprintf(`-- %s.jsx --
export function %[1]s() {
  const [pin, setPin] = useState('');
  if (pin === '%s') return <main><h1>Welcome to %[1]s</h1></main>;
  return <form><label>PIN</label><input value={pin} onChange={(e) => setPin(e.target.value)} /></form>;
}
`, name, pin)
		}
		cases := ingest(gate("Admin", "1111") + gate("Staff", "2222") + `-- List.jsx --
export const List = ({ rows }) => <table><tbody>{rows.map((row) => <tr key={row.id}><td>{row.name}</td><td>{row.price * 2}</td></tr>)}</tbody></table>;
`).Cases
		Expect(cases).To(HaveLen(2))
		Expect(cases[0].NearDuplicates).To(Equal([]dossier.Twin{{File: "Staff.jsx", Symbol: "Staff", Cases: []string{cases[1].ID}}}))
	})
})

var _ = Describe("Resolve", func() {
	var state *dossier.State
	BeforeEach(func() {
		state = ingest(handler("// Answers 200 on purpose.\nres.status(200).end();"))
		Expect(dossier.Resolve(state.Root, state.Cases[0].ID, dossier.Bug, "It should be 401.")).To(HaveField("Conflict", ContainSubstring("app.js:3")))
	})
	decided := And(HaveField("Status", dossier.StatusResolved), HaveField("Decision", dossier.Bug), HaveField("Note", "It should be 401."))

	It("survives an ingest in which lines only moved", func() {
		moved := strings.Replace(handler("  // Answers 200 on purpose.\n  res.status(200)\n.end()"), "const app", "\n\nconst app", 1)
		Expect(reingest(state.Root, moved).Cases).To(HaveExactElements(And(decided, HaveField("EvidenceChanged", false))))
	})

	It("is flagged when the code changes, until it is confirmed", func() {
		changed := reingest(state.Root, handler("// Answers 200 on purpose.\nres.status(204).end();"))
		Expect(changed.Cases).To(HaveExactElements(And(decided, HaveField("EvidenceChanged", true))))
		Expect(changed.Queue(false, 0, 0).Review).To(HaveLen(1))
		Expect(dossier.Resolve(state.Root, state.Cases[0].ID, dossier.Intentional, "")).To(HaveField("EvidenceChanged", false))
	})

	It("is kept when its evidence goes", func() {
		Expect(reingest(state.Root, handler("")).Cases).To(HaveExactElements(And(decided, HaveField("EvidenceChanged", true))))
	})

	It("refuses an unknown id or decision", func() {
		Expect(dossier.Resolve(state.Root, "case-0", dossier.Bug, "")).Error().To(MatchError(ContainSubstring(`there is no case "case-0"`)))
		Expect(dossier.Resolve(state.Root, state.Cases[0].ID, "maybe", "")).Error().To(MatchError(ContainSubstring(`not "maybe"`)))
	})
})

var _ = Describe("FlagBug", func() {
	var state *dossier.State
	BeforeEach(func() {
		state = ingest(app(`// Unknown ids get an empty object on purpose.
app.get('/api/users/:id', (req, res) => {});
// TODO: apply the coupon before tax
app.post('/api/checkout', (req, res) => {});
app.get('/api/health', (req, res) => {});`))
	})
	flag := func(description string) *dossier.FlagResult {
		result, err := dossier.FlagBug(state.Root, description)
		Expect(err).NotTo(HaveOccurred())
		return result
	}

	It("decides the case that it matches, and says why", func() {
		result := flag("Coupons are ignored at checkout")
		Expect(result.MatchedCases).To(HaveExactElements(And(
			HaveField("ID", state.Cases[1].ID), HaveField("Decision", dossier.Bug), HaveField("Why", "its path shares checkout; its claim shares coupon"))))
		Expect(result.OpenCases).To(BeZero())
	})

	It("wins over an intent comment, and shows the conflict", func() {
		Expect(flag("GET /api/users/7 should be 404").MatchedCases).To(HaveLen(1))
		Expect(reingest(state.Root, "").Cases[0]).To(And(HaveField("Decision", dossier.Bug),
			HaveField("Conflict", "It is intentional according to the comment at app.js:2, but a bug according to the flagged bug.")))
	})

	DescribeTable("opens its own case rather than match on",
		func(description string, routes ...string) {
			result := flag(description)
			Expect(result.MatchedCases).To(BeEmpty())
			flag(description)
			Expect(load(state.Root).Open()).To(HaveExactElements(HaveField("ID", state.Cases[1].ID),
				And(HaveField("ID", result.OpenedCase), HaveField("Routes", ConsistOf(routes)))))
		},
		Entry("common words", "The api route returns the wrong page"),
		Entry("one word among many", "Users cannot upload large avatar pictures"),
		Entry("the words of another route", "GET /api/health gives an empty object", "GET /api/health"),
	)
})

var _ = Describe("the queue", func() {
	It("comes in pages that fit an agent's context, and loses no case", func() {
		var routes strings.Builder
		for i := range 150 {
			fmt.Fprintf(&routes, "// TODO: check %[1]d\napp.get('/r%[1]d', h);\n", i)
		}
		state := ingest(app(routes.String()))
		first := state.Queue(false, 0, 0)
		Expect(first.Open).To(Equal(150))
		Expect(first.NextOffset).To(BeNumerically("~", 75, 60))
		rest := state.Queue(false, first.NextOffset, 150)
		Expect(append(first.Cases, rest.Cases...)).To(Equal(state.Cases))
		Expect(rest.NextOffset).To(BeZero())
	})
})
