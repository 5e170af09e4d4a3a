package landing_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/net/html"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/landing"
)

func TestLanding(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "landing")
}

const (
	site = "https://shop.test"

	fields     = `<label>Email <input name=u></label><label>Password <input name=p type=password></label>`
	form       = `<form>` + fields + `<button>Sign in</button></form>`
	emailFirst = `<h1>Welcome</h1><input type=email><button>Continue</button>`
	account    = `<h1>Account</h1><p>Balance 10</p>`
	newSecret  = `<h1>Sign-in and security</h1><input type=password><input type=password><button>Go</button>`
)

var article = `<p>` + strings.Repeat("Lamps for every desk. ", 40) + `</p>`

// digestOf makes of markup what a strict reading would.
func digestOf(markup string) *evidence.Node {
	document, err := html.Parse(strings.NewReader(markup))
	Expect(err).NotTo(HaveOccurred())
	root := &evidence.Node{Tag: "#document"}
	var convert func(from *html.Node, to *evidence.Node)
	convert = func(from *html.Node, to *evidence.Node) {
		var attributes []string
		for _, a := range from.Attr {
			attributes = append(attributes, a.Key, a.Val)
			if a.Key == "hidden" {
				to.Bags[evidence.Layout] = evidence.Pack("box", "not displayed")
			}
		}
		to.Bags[evidence.DOM] = evidence.Pack(attributes...)
		for child := range from.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				to.Bags[evidence.Text] = evidence.Pack("", strings.TrimSpace(child.Data))
			case child.Data == "title":
				root.Bags[evidence.Text] = evidence.Pack("title", child.FirstChild.Data)
			default:
				to.Children = append(to.Children, &evidence.Node{Tag: child.Data})
				convert(child, to.Children[len(to.Children)-1])
			}
		}
	}
	convert(document, root)
	return root
}

func whole(address string) string {
	if strings.HasPrefix(address, "/") {
		return site + address
	}
	return address
}

func shown(address, markup string) evidence.Checkpoint {
	return evidence.Checkpoint{URL: whole(address), Root: digestOf(markup)}
}

func visit(asked string, checkpoints ...evidence.Checkpoint) landing.Visit {
	return landing.Visit{Asked: whole(asked), Checkpoints: checkpoints, HeadersOf: func(string) []archive.Header { return nil }}
}

const signedIn, anonymous = true, false

func obstacleOf(asked, landed string, state bool, markup string) landing.Obstacle {
	v := visit(asked, shown(landed, markup))
	v.SignedIn = state
	return landing.Of(v).Obstacle
}

var _ = DescribeTable("A sign-in page stands in place of the page", func(asked, landed string, state bool, markup string) {
	Expect(obstacleOf(asked, landed, state, markup)).To(Equal(landing.SignIn))
},
	Entry("after a redirect", "/account", "/login.html?next=/account", anonymous, form),
	Entry("after a redirect from the front page", "/", "/users/sign_in", anonymous, form),
	Entry("at an address that says nothing", "/account", "/start", anonymous, form),
	Entry("in a language that is not known", "/account", "/kirjaudu", anonymous, `<input><input type=password><button>Kirjaudu</button>`),
	Entry("in a route of the fragment", "/#/orders", "/#/login", anonymous, `<p>Loading</p>`),
	Entry("at the same address under a storage state", "/account", "/account", signedIn, form),
	Entry("beside much text under a storage state", "/", "/", signedIn, article+form),
	Entry("in a dialog over the page", "/a", "/a", signedIn, article+`<dialog><input type=password><button>Unlock</button></dialog>`),
	Entry("beside a form to register", "/orders", "/my-account", anonymous, form+`<input type=password><button>Register</button>`),
	Entry("at a provider on another origin", "/", "https://id.test/", anonymous, form),
	Entry("at a provider that only has buttons", "/a", "https://id.test/x?client_id=1&redirect_uri=y", anonymous, `<button>Ann</button>`),
	Entry("that asks for the email address first", "/account", "/u/start", anonymous, emailFirst),
	Entry("that asks for it at the same address", "/account", "/account", signedIn, emailFirst),
	Entry("that only links to a provider", "/a", "/a", signedIn, `<h1>Please log in</h1><a href=/x>Continue with Acme</a>`),
	Entry("of settings that are named after one", "/settings/sso", "/login", signedIn, form),
)

var _ = DescribeTable("A bot check stands in place of the page", func(markup string) {
	Expect(obstacleOf("/", "/", anonymous, markup)).To(Equal(landing.BotCheck))
},
	Entry("by its title", `<title>Just a moment...</title><p>shop.test</p>`),
	Entry("by its words", `<h1>shop.test</h1><p>Verify you are human by completing the action below.</p>`),
	Entry("by its widget", `<div class=cf-turnstile></div>`),
)

var _ = DescribeTable("Nothing stands in place of", func(asked, landed string, state bool, markup string) {
	Expect(obstacleOf(asked, landed, state, markup)).To(BeEmpty())
},
	Entry("the sign-in page, when it is asked for", "/login", "/login", signedIn, form),
	Entry("the sign-in page, when it moves on to a provider", "/sign-in", "https://id.test/authorize", anonymous, form),
	Entry("a front page that is a sign-in page", "/", "/", anonymous, form),
	Entry("such a page behind a slash, a locale and www", "http://shop.test/admin", "https://www.shop.test/en-GB/admin/?x=1", anonymous, form),
	Entry("a page that moved", "/", "/home", signedIn, `<a href=/login>Sign in</a>`+account),
	Entry("a page with a sign-in box in its header", "/", "/home", signedIn, `<header>`+form+`</header><p>Lamps</p>`),
	Entry("a page with such a box above its heading", "/", "/home", anonymous, `<div>`+form+`</div>`+account),
	Entry("a long public page with a form", "/", "/home", anonymous, article+form),
	Entry("a page with a hidden form", "/a", "/a", signedIn, account+`<div hidden>`+form+`</div>`),
	Entry("a page to change a password", "/settings", "/settings/password", signedIn, newSecret),
	Entry("a page to set one", "/a", "/a", signedIn, `<input type=password><button>Change password</button>`),
	Entry("a page that offers to sign out", "/a", "/a", signedIn, `<a href=/x>Log out</a><input type=password><button>Show key</button>`),
	Entry("a page with a newsletter's field", "/", "/home", anonymous, account+`<input type=email><button>Subscribe</button>`),
	Entry("an article on signing in", "/help", "/help/login", anonymous, `<h1>How to sign in</h1>`+article),
	Entry("an article on bot checks", "/a", "/a", anonymous, `<h1>Are you a robot?</h1>`+article),
	Entry("a form with a captcha", "/a", "/a", anonymous, `<input type=email><div class=g-recaptcha>I'm not a robot</div>`),
)

var _ = Describe("A landing", func() {
	wait, step, click := archive.Action{Do: "wait"}, archive.Action{Do: "click", Scripted: true}, archive.Action{Do: "click"}
	after := func(action archive.Action, first, second evidence.Checkpoint) landing.Landing {
		v := visit("/account", first, second)
		v.Actions = []archive.Action{action}
		return landing.Of(v)
	}

	It("is where the load ended", func() {
		Expect(after(wait, shown("/account", ""), shown("/login", form))).To(Equal(landing.Landing{URL: site + "/login", Obstacle: landing.SignIn}))
		Expect(after(wait, shown("/login", form), shown("/account", account))).To(BeZero())
	})

	It("is not where a later action led", func() {
		Expect(after(click, shown("/account", account), shown("/login", form))).To(BeZero())
		Expect(after(step, shown("/account", account), shown("/login", form))).To(BeZero())
	})

	It("has no obstacle once scripted steps got past it", func() {
		Expect(after(step, shown("/login", form), shown("/account", account)).Obstacle).To(BeEmpty())
		Expect(after(step, shown("/login", form), shown("/login", form)).Obstacle).To(Equal(landing.SignIn))
	})

	It("is signed out on a front page that offers to sign in", func() {
		Expect(obstacleOf("/account", "/", signedIn, `<nav><a href=/login>Log in</a></nav>`+article)).To(Equal(landing.SignedOut))
	})

	It("is signed out if the page's data is refused, unless the page shows otherwise", func() {
		for markup, obstacle := range map[string]landing.Obstacle{`<p>Something went wrong</p>`: landing.SignedOut, article: "", `<button>Sign out</button>`: ""} {
			v := visit("/", shown("/", markup))
			v.SignedIn, v.Unauthorized = true, true
			Expect(landing.Of(v).Obstacle).To(Equal(obstacle))
		}
	})

	It("is a bot check if the server says so", func() {
		v := visit("/", shown("/", ""))
		v.HeadersOf = func(string) []archive.Header {
			return []archive.Header{{Name: "X-Amzn-Waf-Action", Value: "challenge"}}
		}
		Expect(landing.Of(v).Obstacle).To(Equal(landing.BotCheck))
	})
})
