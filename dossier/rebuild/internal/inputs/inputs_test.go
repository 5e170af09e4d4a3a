package inputs_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
)

func described(route *inputs.Route) (fields []string) {
	for _, f := range route.Fields() {
		facts := fmt.Sprintln(f.Place, f.Name(), f.Kind, f.Format, f.Limits, f.Choices, f.Known)
		fields = append(fields, strings.Join(strings.Fields(strings.ReplaceAll(facts, " []", "")), " "))
	}
	return fields
}

var _ = DescribeTable("the source of POST /users gives", func(code, other string, want ...string) {
	file, err := syntax.Parse("app.js", []byte(code))
	Expect(err).NotTo(HaveOccurred())
	var functions []*syntax.Node
	file.Root.Walk(func(node *syntax.Node) bool {
		if node.IsFunction() {
			functions = append(functions, node)
		}
		return true
	})
	route := inputs.NewSource([]*syntax.File{file}, code+"\n"+other).Read("POST", "/users", file.Root.Child(-1).Child(0).Arguments()[1:], functions)
	Expect(described(route)).To(ConsistOf(want))
},
	Entry("guards in a service", `const MAX = 10; function add({ n }, mode) { if (n > MAX || !['a', 'b'].includes(mode)) throw 1 }
		app.post('/users', (req, res) => service.add(req.body, req.query.mode))`, "", "body n [10]", "query mode [a b]"),
	Entry("a wrapped Joi schema", `const user = { body: Joi.object({ mail: Joi.string().email(), age: Joi.number().min(18), role: Joi.string().valid('x', 'y') }) };
		app.post('/users', check(user), () => {})`, "", "body mail string email", "body age number [18]", "body role string [x y]"),
	Entry("nested zod schemas", `const order = z.object({ lines: z.array(z.object({ n: z.number().max(7) })) }); app.post('/users', () => order.parse(sent))`, "",
		"body lines array", "body lines[]", "body lines[].n number [7]"),
	Entry("a Mongoose model", `const userSchema = new Schema({ tags: [String], team: { type: Schema.Types.ObjectId, ref: 'Team' }, tier: { type: String, enum: ['a', 'b'] } });
		app.post('/users', () => {})`, "", "body tags array", "body team", "body tier string [a b]"),
	Entry("a record in a wrapper", `const post = new Schema({ stars: Number }); app.post('/users', (req) => store(post, req.body.post))`, "", "body post", "body post.stars number"),
	Entry("a field with its schema's name", `const token = Joi.object({ token: Joi.string() }); app.post('/users', check(token), (req) => req.body.token)`, "", "body token string"),
	Entry("a Sequelize model", `db.define('user', { born: DataTypes.DATEONLY, rank: { type: DataTypes.INTEGER } }); app.post('/users', () => {})`, "",
		"body born date", "body rank integer"),
	Entry("a Prisma model", `app.post('/users', () => {})`, "model User {\n  age Int\n  tier Tier\n}\nenum Tier {\n  GOLD\n  TIN\n}", "body age integer", "body tier [GOLD TIN]"),
	Entry("express-validator chains", `const rules = [body('name').isLength({ max: 5 })]; app.post('/users', rules, () => {})`, "", "body name [5]"),
	Entry("a key in a header", `app.post('/users', (req) => req.headers['X-Key'] === 'dev')`, "", "header x-key [dev]"),
)

var _ = It("a refusal gives fields, kinds, limits and choices", func() {
	route := &inputs.Route{}
	for _, refusal := range []string{`{"error":"Berth must be a number of at least 12"}`, `{"error":"\"tide\" must be one of [ebb, flood]"}`} {
		route.GuessFrom(refusal, inputs.Body)
		Expect(route.Refused(refusal)).NotTo(BeEmpty())
	}
	Expect(described(route)).To(ContainElements("body berth number [12]", "body tide [ebb flood]"))
})

var _ = DescribeTable("an example is read, without its secrets,", func(text string) {
	examples, err := inputs.ReadExamples([]byte(text))
	Expect(err).NotTo(HaveOccurred())
	Expect(examples).To(ConsistOf(And(HaveField("Method", "POST"), HaveField("Path", "/users"))))
	route := &inputs.Route{}
	route.Take(examples[0])
	Expect(described(route)).To(ConsistOf("query lang string [en]", "body age number [41]", "body password"))
},
	Entry("from a HAR", "\uFEFF"+`{"log": {"entries": [{"request": {"method": "POST", "url": "https://a.example/users?lang=en",
		"postData": {"text": "{\"age\": 41, \"password\": \"wren\"}"}}}]}}`),
	Entry("from a Postman collection", `{"item": [{"item": [{"request": {"method": "POST", "url": {"raw": "{{base}}/users?lang=en"},
		"body": {"raw": "{\"age\": 41, \"password\": {{secret}}}"}}}]}]}`),
	Entry("from OpenAPI", strings.ReplaceAll(`paths:
  /users:
    post:
      parameters: [{name: lang, in: query, schema: {enum: [en, de]}}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}}
components: {schemas: {User: {properties: {age: {example: 41}, password: {example: wren}}}}}`, "\n", "\r\n")),
)

var _ = It("a file without examples is refused", func() {
	Expect(inputs.ReadExamples([]byte(`{"name": "app"}`))).Error().To(MatchError(ContainSubstring("holds no request")))
	Expect(inputs.ReadExamples([]byte("a: [\npassword: wren"))).Error().To(MatchError(And(ContainSubstring("line"), Not(ContainSubstring("wren")))))
})
