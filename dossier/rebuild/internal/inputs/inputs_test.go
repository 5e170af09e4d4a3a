package inputs_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

var _ = DescribeTable("Read finds", func(ctx SpecContext, route, helper string, want ...string) {
	root := GinkgoT().TempDir()
	Expect(suite.Files{
		"package.json": []byte(`{"dependencies": {"express": "5"}}`), "helper.js": []byte(helper),
		"app.js": []byte("const app = require('express')();\nconst helper = require('./helper');\napp.post('/', " + route + ");"),
	}.Write(root)).To(Succeed())
	Expect(dossier.Ingest(ctx, root)).Error().NotTo(HaveOccurred())
	state, _ := dossier.Load(root)
	repo, _ := source.Open(ctx, root)
	var found []string
	for place, fields := range inputs.Read(repo, state.Evidence.Routes[0], nil).Roots {
		for _, f := range fields.Descendants() {
			facts := fmt.Sprintln(place, f.Name(), f.Kind, f.Format, f.Lengths, f.Bounds, f.Choices)
			found = append(found, strings.Join(strings.Fields(strings.ReplaceAll(facts, " []", "")), " "))
		}
	}
	Expect(found).To(ConsistOf(want))
},
	Entry("guards in a service class", `(req, res) => helper.add(req.body, req.query.mode)`,
		`const MAX = 2 * 5; class S { add({ n }, mode) { this.check(n); if (!['a', 'b'].includes(mode)) throw 1 } check(n) { return n > MAX } } module.exports = new S();`,
		"body n number [10]", "query mode [a b]"),
	Entry("a joi schema behind a middleware factory", `helper.check(helper.user), (req, res) => {}`,
		`const Joi = require('joi'); exports.check = (s) => (req, res, next) => s.validate(req.body);
		 exports.user = Joi.object({ mail: Joi.string().email(), age: Joi.number().integer().min(18), role: Joi.string().valid('x', 'y') });`,
		"body mail string email", "body age integer [18]", "body role string [x y]"),
	Entry("nested zod schemas", `(req, res) => helper.parse(req.body)`,
		`const { z } = require('zod'); module.exports = z.object({ id: z.string(), lines: z.array(z.object({ n: z.number().positive() })).max(3) }).omit({ id: true });`,
		"body lines array [3]", "body lines[]", "body lines[].n number [0]"),
	Entry("express-validator chains", `helper.rules, (req, res) => {}`,
		`const { body } = require('express-validator'); exports.rules = [body('name').isLength({ max: 5 })];`, "body name [5]"),
	Entry("a key in a header", `helper, (req, res) => {}`,
		`module.exports = (req, res, next) => req.headers['X-Key'] === (process.env.KEY || 'dev') && next();`, "header x-key [dev]"),
)
