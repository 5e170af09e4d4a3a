package signals_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/signals"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

func TestSignals(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "signals")
}

func read(source string) []signals.Signal {
	file, err := syntax.Parse("a.tsx", []byte(source))
	Expect(err).NotTo(HaveOccurred())
	return signals.Read(file).Signals
}

var _ = Describe("a comment", func() {
	reads := func(kind, says string, comments ...string) {
		GinkgoHelper()
		for _, comment := range comments {
			Expect(read("// "+comment+"\nrun();")).To(HaveExactElements(And(HaveField("Kind", kind), HaveField("Says", says))), comment)
		}
	}

	It("states intent", func() {
		reads(signals.Intent, signals.Intentional, "Intentionally returns 200 for unknown users.", "404 by design", "NOTE: this is deliberate",
			"Not a bug: the list is unsorted", "Don’t change this, the app relies on it", "This is expected behaviour",
			"We intentionally do not check the owner", "INTENTIONAL: no auth here", "This is intended.")
	})

	It("calls something a bug", func() {
		reads(signals.Marker, signals.Bug, "FIXME: charges twice", "BUG: off by one", "fixme the total is negative", "TODO: this is broken for guests")
		reads(signals.Intent, signals.Bug, "This is not intentional", "Known bug: ignores the coupon")
	})

	It("decides nothing when it asks, doubts or only sets a task", func() {
		reads(signals.Intent, "", "Is this intentional?", "Probably by design", "Not sure whether this is deliberate")
		reads(signals.Marker, "", "TODO: add paging", "TODO add paging", "@todo paging", "todo: paging", "TODO(ann): paging", "todo fix the order", "TODO",
			"FIXME", "FIXME: is this right?", "HACK: wait a tick", "Sorts. TODO: by date", "TODO: handle wrong passwords", "TODO: list the archived ones too",
			"TODO: remove the deliberate delay")
	})

	It("states intent as a label or an order", func() {
		reads(signals.Intent, signals.Intentional, "Intended: guests see no prices", `Do not "fix" the rounding, billing depends on it`)
	})

	It("decides nothing when the intent is past", func() {
		reads(signals.Intent, "", "This was intentional once but is no longer wanted", "It used to be by design")
	})

	It("decides nothing when it is about types or tidiness", func() {
		reads(signals.Marker, "", "FIXME: refactor this", "FIXME no type definitions for it", "@ts-expect-error FIXME passed argument is wrong")
	})

	It("is no signal when todo is a noun, or a word only resembles intent", func() {
		for _, comment := range []string{
			"Create a todo", "Todo list component", "TODO list", "TODO routes", "Delete the TODO: it is done", "todo: Todo;", "GET /todos",
			"@param todo the item", "Returns each TODO item", "todos are sorted", "Todo model", "Todo: a single item", "debug output", "Bug reports go here",
			"Truncate the id to avoid unintentional injection", "This is intended to be called once", "TODO_LIMIT is ten",
		} {
			Expect(read("// "+comment+"\nrun();")).To(BeEmpty(), comment)
		}
	})

	It("is read across lines, with each marker apart", func() {
		Expect(read("/**\r\n * Empty on\r\n * purpose.\r\n * TODO: say why\r\n */\r\nrun();\r\nconst a = '// TODO: a string';")).To(HaveExactElements(
			And(HaveField("Text", "Empty on purpose."), HaveField("Line", 2)), And(HaveField("Rule", "TODO"), HaveField("Line", 4))))
	})
})

var _ = Describe("a smell", func() {
	It("is a credential compared with a fixed value", func() {
		for _, code := range []string{
			"password === 'hunter2'", "'1234' !== form.pin", "const SECRET = 'abcd'; input === SECRET", "const OK = 'abcd'; passcodeInput.value.trim() == OK",
			"value === process.env.NEXT_PUBLIC_ADMIN_PASSWORD", "prompt('Password?') === 'abcd'", "'use client'; import { ADMIN_PIN } from './c'; typed === ADMIN_PIN",
		} {
			Expect(read(code)).To(HaveExactElements(HaveField("Rule", signals.FixedCredential)), code)
		}
	})

	It("is a credential compared with a property or a list of the file", func() {
		for _, code := range []string{
			"const ADMIN = { user: 'a', password: 'hunter2' }; form.password === ADMIN.password", "const CODES = ['abcd', 'efgh']; CODES.includes(passcode)", "pw === 'abcd'",
		} {
			Expect(read(code)).To(HaveExactElements(HaveField("Rule", signals.FixedCredential)), code)
		}
	})

	It("is not an ordinary check of a form", func() {
		for _, code := range []string{
			"password === confirmPassword", "password === ''", "typeof password !== 'string'", "field.type === 'password'", "password.length === 1000",
			"token === 'comma'", "spin === 'fast'", "password === process.env.PASSWORD", "const PASSWORD = 'abcd'; PASSWORD === undefined", "res.code === 'ENOENT'",
			"const WEAK = ['123456']; WEAK.includes(password)", "revoked.includes(apiKey)", "const user = find(); password === user.password",
			"const ROUTES = { resetPassword: '/reset' }; path === ROUTES.resetPassword",
		} {
			Expect(read(code)).To(BeEmpty(), code)
		}
	})

	It("is an empty catch in a handler, unless a comment is in it", func() {
		Expect(read("(req, res) => { try { a() } catch {} try { b() } catch { /* optional */ } }; try { c() } catch {}")).
			To(HaveExactElements(HaveField("Rule", signals.SwallowedError)))
	})
})
