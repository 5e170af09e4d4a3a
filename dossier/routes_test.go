package dossier_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/clonegate/clonegate/dossier"
)

var _ = Describe("routes", func() {
	samples, _ := filepath.Glob("testdata/routes/*.txtar")
	It("have samples", func() { Expect(samples).NotTo(BeEmpty()) })
	for _, sample := range samples {
		It("are exact in "+filepath.Base(sample), func() {
			text, err := os.ReadFile(sample)
			Expect(err).NotTo(HaveOccurred())
			evidence := ingest(string(text)).Evidence
			var got []string
			for _, route := range evidence.Routes {
				got = append(got, strings.TrimSuffix(route.Name()+" "+route.Kind, " api"))
			}
			for _, problem := range append(evidence.Unresolved, evidence.Unparsed...) {
				got = append(got, fmt.Sprintf("? %s:%d %s", problem.File, problem.Line, problem.Reason))
			}
			Expect(got).To(ConsistOf(strings.Split(strings.TrimSpace(string(txtar.Parse(text).Files[0].Data)), "\n")))
		})
	}

	It("have their line, handler, middleware, error handlers and condition", func() {
		controller := "const wrap = (fn) => (req, res, next) => fn(req, res).catch(next);\nexports.show = wrap(async (req, res) => res.render('user'));\n"
		state := ingest(app(`app.use(require('cors')());
app.use('/admin', function admin(req, res, next) {});
const users = require('express').Router();
const check = (role) => (req, res, next) => next();
users.use(function session(req, res, next) {});
if (process.env.USERS) users.route('/:id')
  .get(check('user'), require('./controller').show);
app.use('/users', users);
app.use(function late(req, res, next) {});
app.use(function failed(err, req, res, next) {});`) + "-- controller.js --\n" + controller)
		route := state.Evidence.Routes[0]
		Expect(route).To(And(HaveField("File", "app.js"), HaveField("StartLine", 8), HaveField("Kind", "page"), HaveField("Condition", "process.env.USERS")))
		Expect(route.Handler.File).To(Equal("controller.js"))
		Expect(controller[route.Handler.StartByte:route.Handler.EndByte]).To(Equal("async (req, res) => res.render('user')"))
		Expect(route.Middleware).To(HaveExactElements(HaveField("Module", "cors"), HaveField("Name", "session"), And(HaveField("Name", "check"), HaveField("StartLine", 5))))
		Expect(route.ErrorHandlers).To(HaveExactElements(HaveField("Name", "failed")))
	})

	DescribeTable("are still found after start-up code that never ends",
		func(code string) {
			Expect(ingest(app("app.get('/first', h);\n" + code)).Evidence.Routes).To(ContainElement(WithTransform(dossier.Route.Name, Equal("GET /first"))))
		},
		Entry("a loop", "while (true) {} for (;;) {} while (1) {}"),
		Entry("recursion", "function f() { f(); f(); } f();"),
		Entry("a growing string and list", "let s = 'x', l = [1]; for (let i = 0; i < 99; i++) { s += s; l = [...l, ...l]; }"),
		Entry("a router inside itself", "const r = require('express').Router(); r.use('/r', r); app.use(r);"),
		Entry("a class that extends itself", "class A { x = new A(); } new A(); let B = class {}; B = class extends B {}; new B();"),
	)
})
