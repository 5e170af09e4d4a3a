package routes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/eval"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// verbs are the methods of a router that register a route.
var verbs = strings.Fields(`get post put patch delete del all options head trace connect checkout copy lock merge
	mkactivity mkcol move m-search notify purge report search subscribe unlock unsubscribe propfind proppatch link unlink query`)

// router is an Express app or Router, with what was registered on it.
type router struct {
	made    *syntax.Node
	isApp   bool
	mounted bool
	layers  []layer
}

// layer is one call of use or of a verb.
type layer struct {
	at         *syntax.Node
	method     string // "" for use
	paths      []eval.Value
	handlers   []Code
	conditions []string
}

// express models the express package.
type express struct {
	found   *Found
	routers []*router
	// seen holds the calls that were made on a router.
	seen map[*syntax.Node]bool
}

func (e *express) install() {
	makeRouter := eval.Func(func(c *eval.Call) eval.Value { return e.newRouter(c.Node, false) })
	m := e.found.Machine
	makeApp := eval.Func(func(c *eval.Call) eval.Value {
		m.MarkFactory()
		return e.newRouter(c.Node, true)
	})
	makeApp.Set("Router", makeRouter).Set("default", makeApp).Lookup = func(eval.Value) eval.Value {
		return &eval.Unknown{Module: "express"}
	}
	for _, specifier := range appModules {
		m.Dependencies[specifier] = makeApp
	}
	for _, specifier := range routerModules {
		m.Dependencies[specifier] = makeRouter
	}
	m.Dependencies["router"] = makeRouter
	m.OnEscape = func(call *syntax.Node, callee *eval.Unknown, _ any) {
		if callee.Module != "" && !slices.Contains(addNoRoutes, strings.TrimPrefix(callee.Module, "node:")) {
			e.found.problem(call, "the app or a router is handed to "+callee.Module+", which may add routes")
		}
	}
}

// The specifiers of the modules that make apps and routers.
var (
	appModules      = strings.Fields("express express/index express/index.js express/lib/express express/lib/express.js")
	routerModules   = strings.Fields("express-promise-router express/lib/router express/lib/router/ express/lib/router/index express/lib/router/index.js")
	expressPackages = slices.Concat(appModules, routerModules)
)

var addNoRoutes = strings.Fields(`http https http2 spdy serverless-http aws-serverless-express @vendia/serverless-express
	@codegenie/serverless-express firebase-functions firebase-functions/v2/https supertest socket.io express-ws vhost
	@sentry/node express-list-endpoints express-list-routes vite-express`)

func (e *express) newRouter(made *syntax.Node, isApp bool) *eval.Object {
	r := &router{made: made, isApp: isApp}
	e.routers = append(e.routers, r)
	settings := &eval.Object{}
	self := &eval.Object{Host: r}
	self.Lookup = func(key eval.Value) eval.Value {
		name, known := key.(string)
		var run func(*eval.Call) eval.Value
		switch {
		case name == "use":
			run = func(c *eval.Call) eval.Value {
				e.use(r, c)
				return self
			}
		case name == "route":
			run = func(c *eval.Call) eval.Value { return e.newRoute(r, c) }
		case name == "set":
			run = func(c *eval.Call) eval.Value {
				if setting, ok := c.Arg(0).(string); ok {
					settings.Set(setting, c.Arg(1))
				}
				return self
			}
		case slices.Contains([]string{"param", "enable", "disable", "engine"}, name):
			run = func(*eval.Call) eval.Value { return self }
		case !known || slices.Contains(verbs, name):
			run = func(c *eval.Call) eval.Value {
				if len(c.Args) < 2 {
					if setting := e.found.Machine.Get(settings, c.Arg(0), c.Node); setting != nil {
						return setting
					}
					return &eval.Unknown{Node: c.Node}
				}
				e.register(r, key, c.Args[0], c, 1)
				return self
			}
		default:
			return nil
		}
		return eval.Func(func(c *eval.Call) eval.Value {
			e.seen[c.Node] = true
			return run(c)
		})
	}
	return self
}

// newRoute models what router.route(path) returns.
func (e *express) newRoute(r *router, made *eval.Call) eval.Value {
	self := &eval.Object{}
	self.Lookup = func(key eval.Value) eval.Value {
		if name, known := key.(string); known && !slices.Contains(verbs, name) {
			return nil
		}
		return eval.Func(func(c *eval.Call) eval.Value {
			e.seen[c.Node] = true
			e.register(r, key, made.Arg(0), c, 0)
			return self
		})
	}
	return self
}

func (e *express) register(r *router, verb, path eval.Value, c *eval.Call, firstHandler int) {
	name, known := verb.(string)
	if !known {
		e.found.problem(c.Node, "the method is known only at run time")
		return
	}
	if name == "del" {
		name = "delete"
	}
	added := e.layer(path, c, firstHandler)
	added.method = strings.ToUpper(name)
	r.layers = append(r.layers, added)
}

func (e *express) use(r *router, c *eval.Call) {
	added := e.layer("/", c, 0)
	if isPath(c) {
		added = e.layer(c.Arg(0), c, 1)
	}
	for _, handler := range added.handlers {
		if inner := routerIn(handler.value); inner != nil {
			inner.mounted = true
		}
		for _, delegate := range e.found.Machine.Delegates(handler.value) {
			if inner := routerIn(delegate); inner != nil && inner != r {
				inner.mounted = true
				added.handlers = append(added.handlers, Code{value: delegate})
			}
		}
	}
	r.layers = append(r.layers, added)
}

// isPath tells whether the first argument of use is a path. An unknown one is, if a router follows
// it and it is not what a call returned, as in use(cors(), router).
func isPath(c *eval.Call) bool {
	leading := leaves(c.Arg(0), 0)
	for _, value := range leading {
		switch value.(type) {
		case string, eval.Regexp:
			return true
		case *eval.Object:
			return false
		}
	}
	if len(c.Args) < 2 {
		return false
	}
	if len(leading) == 0 {
		return c.Arg(0) == nil
	}
	unknown, _ := leading[0].(*eval.Unknown)
	if unknown == nil || unknown.Wraps != nil {
		return false
	}
	if len(c.ArgNodes) > 0 && pathLikeName.MatchString(c.ArgNodes[0].Text()) && !c.ArgNodes[0].Is("call_expression") {
		return true
	}
	if len(c.ArgNodes) > 0 && namesMiddleware(c.ArgNodes[0]) {
		return false
	}
	return unknown.Module == "" || unknown.Node.Is("template_string", "binary_expression") ||
		unknown.Node.Is("call_expression") && unknown.Module == "config"
}

var middlewareLikeName = regexp.MustCompile(`^(is|ensure|require|verify|check|validate)[A-Z]|` +
	`(?i:^(auth|protect|cors|jwt)$|^auth(enticate|orize|orise)|(middlewares?|guard|limiter|parser|logger)$)`)

// namesMiddleware goes by the last name in auth, deps.requireLogin or passport.authenticate("jwt").
func namesMiddleware(n *syntax.Node) bool {
	if n.Is("call_expression") {
		n = n.Field("function")
	}
	// In config.routes.auth, auth is a path.
	if pathsLikeName.MatchString(n.Field("object").Text()) {
		return false
	}
	return n.Is("identifier", "member_expression") && middlewareLikeName.MatchString(cmp.Or(n.Field("property"), n).Text())
}

var pathsLikeName = regexp.MustCompile(`(?i)path|route|prefix|url|endpoint|config|env`)

func (e *express) layer(path eval.Value, c *eval.Call, firstHandler int) layer {
	added := layer{at: c.Node, paths: leaves(path, 0), conditions: e.found.Machine.Conditions()}
	// Of process.env.PREFIX || "/api", the default is what can be known.
	if known := slices.DeleteFunc(slices.Clone(added.paths), isUnknown); len(known) > 0 && len(eval.Options(path)) > 1 {
		if len(known) < len(added.paths) {
			added.conditions = append(added.conditions, "the path has its default value")
		}
		added.paths = known
	}
	if len(added.paths) == 0 {
		added.paths = []eval.Value{&eval.Unknown{}}
	}
	for i := firstHandler; i < len(c.Args); i++ {
		var use *syntax.Node
		if i < len(c.ArgNodes) {
			use = c.ArgNodes[i]
		}
		handlers := leaves(c.Args[i], 0)
		if c.Args[i] == nil {
			handlers = []eval.Value{&eval.Unknown{Node: use}}
		}
		for _, value := range handlers {
			added.handlers = append(added.handlers, codeOf(value, use))
		}
	}
	return added
}

func isUnknown(v eval.Value) bool {
	_, unknown := v.(*eval.Unknown)
	return unknown
}

// leaves opens arrays and alternatives, and drops what is absent.
func leaves(v eval.Value, depth int) []eval.Value {
	var found []eval.Value
	for _, option := range eval.Options(v) {
		if list, _ := option.(*eval.Object); list != nil && list.IsArray {
			for _, item := range list.Items {
				if depth < 4 && len(found) < maxRoutes {
					found = append(found, leaves(item, depth+1)...)
				}
			}
		} else if option != nil && option != false && option != (eval.Null{}) {
			found = append(found, option)
		}
	}
	return found
}

func routerIn(v eval.Value) *router {
	if unknown, ok := v.(*eval.Unknown); ok && unknown.Wraps != nil {
		v = unknown.Wraps
	}
	r, _ := eval.HostOf(v).(*router)
	return r
}
