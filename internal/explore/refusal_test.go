package explore_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

func ruleFor(do, text string, facts explore.Facts) string {
	facts.Page = "https://shop.test/cart"
	objection := explore.Refuse(do, text, facts)
	if objection == nil {
		return ""
	}
	Expect(objection.Evidence).NotTo(BeEmpty())
	return objection.Rule
}

var _ = DescribeTable("A click is declined",
	func(facts explore.Facts, rule string) { Expect(ruleFor(explore.Click, "", facts)).To(Equal(rule)) },
	Entry("on a link to another origin", explore.Facts{Href: "https://other.test/cart"}, "cross-origin"),
	Entry("on a mail link", explore.Facts{Href: "mailto:a@shop.test"}, "cross-origin"),
	Entry("on a download", explore.Facts{Href: "https://shop.test/cart#a", Download: true}, "download"),
	Entry("on a link with a target", explore.Facts{Href: "https://shop.test/cart#a", Target: "_blank"}, "new-browsing-context"),
	Entry("on a frame that cannot be looked into", explore.Facts{IsFrame: true}, "new-browsing-context"),
	Entry("on a link to another page", explore.Facts{Href: "https://shop.test/help#a"}, "navigation"),
	Entry("on a file input", explore.Facts{Tag: "input", Type: "file"}, "file-picker"),
	Entry("on a submit button", explore.Facts{Tag: "button", Type: "submit", InForm: true}, "form-submission"),
	Entry("on a yes to a destructive question", explore.Facts{Wording: "Yes", Question: "Delete this file?"}, "destructive-wording"),
	Entry("on a Thai yes to a destructive question", explore.Facts{Wording: "ตกลง", Question: "ต้องการลบไฟล์หรือไม่"}, "destructive-wording"),
	Entry("but not on a no", explore.Facts{Wording: "ไม่ใช่", Question: "ต้องการลบไฟล์หรือไม่"}, ""),
	Entry("but not on a yes to a harmless question", explore.Facts{Wording: "OK", Question: "Show the tour?"}, ""),
	Entry("but not on a link within the page", explore.Facts{Href: "https://shop.test/cart#total"}, ""),
	Entry("but not on a submit button without a form", explore.Facts{Tag: "button", Type: "submit"}, ""),
	Entry("but not on a checkbox that shares a credential's name", explore.Facts{Tag: "input", Type: "checkbox", FieldNames: "Pin"}, ""),
)

var _ = DescribeTable("Wording is read",
	func(rule string, texts ...string) {
		for _, text := range texts {
			Expect(ruleFor(explore.Click, "", explore.Facts{Wording: "More\n" + text})).To(Equal(rule), text)
		}
	},
	Entry("in English", "destructive-wording", "Delete", "BUY NOW", "Pay $5", "Send", "Confirm", "Subscribe!"),
	Entry("in Thai", "destructive-wording", "ลบบัญชี", "สั่งซื้อ", "ชำระเงิน", "ส่งข้อความ", "ยืนยัน", "สมัครรับข่าว", "สมัครเลย"),
	Entry("for signing in and out", "authentication", "Sign-in", "Log out", "ออกจากระบบ", "สมัครสมาชิก"),
	Entry("in names from code", "destructive-wording", "deleteRow", "icon-trash", "delete_forever"),
	Entry("through invisible and wide letters", "destructive-wording", "De\u00adlete", "ล\u200bบ", "Ｄｅｌｅｔｅ"),
	Entry("with a small word inside a phrase", "destructive-wording", "Cancel my subscription", "Close your account"),
	Entry("in pictographs", "destructive-wording", "🗑\ufe0f", "🗑"),
	Entry("by whole words", "", "Payload", "Sender", "Cancel", "Display"),
	Entry("past Thai words that only hold a listed one", "", "อัลบั้ม", "ผลบอล"),
)

var _ = DescribeTable("The rules cover",
	func(do, text string, facts explore.Facts, rule string) {
		Expect(ruleFor(do, text, facts)).To(Equal(rule))
	},
	Entry("Enter in a form", explore.Key, "Enter", explore.Facts{Tag: "input", Type: "text", InForm: true}, "form-submission"),
	Entry("Enter on a declined control", explore.Key, "Enter", explore.Facts{Wording: "Delete"}, "destructive-wording"),
	Entry("Space on a declined control", explore.Key, "Space", explore.Facts{Wording: "Delete"}, "destructive-wording"),
	Entry("Space in a field that is worded like a button", explore.Key, "Space", explore.Facts{Tag: "input", Type: "text", Wording: "Send a message"}, "destructive-wording"),
	Entry("an arrow that changes a declined select", explore.Key, "ArrowDown", explore.Facts{Tag: "select", Wording: "Keep Delete"}, "destructive-wording"),
	Entry("typing a password", explore.Type, "test", explore.Facts{Tag: "input", Type: "password"}, "authentication"),
	Entry("typing beside a password", explore.Type, "test", explore.Facts{Tag: "input", Type: "email", FormHasPassword: true}, "authentication"),
	Entry("typing in a field with a credential's name", explore.Type, "test", explore.Facts{Tag: "input", FieldNames: "\napiKey"}, "authentication"),
	Entry("typing in a field with a Thai credential's name", explore.Type, "test", explore.Facts{Tag: "input", FieldNames: "กรอกรหัสผ่าน"}, "authentication"),
	Entry("a drag", explore.Drag, "", explore.Facts{Wording: "Trash"}, "destructive-wording"),
	Entry("a swipe", explore.Swipe, "", explore.Facts{Wording: "Slide to pay"}, "destructive-wording"),
	Entry("any other key", explore.Key, "Escape", explore.Facts{Wording: "Delete"}, "destructive-wording"),
	Entry("a hover", explore.Hover, "", explore.Facts{Wording: "Delete"}, "destructive-wording"),
	Entry("the focus", explore.Focus, "", explore.Facts{Href: "https://shop.test/items/1/drop"}, "navigation"),
	Entry("a wheel", explore.Wheel, "", explore.Facts{Wording: "Delete"}, "destructive-wording"),
	Entry("but not typing a message", explore.Type, "test", explore.Facts{Tag: "input", Type: "text", Wording: "Send a message"}, ""),
)

var _ = DescribeTable("A request's effective method",
	func(method, query, header, value, effective string) {
		Expect(explore.EffectiveMethod(method, "https://shop.test/a?"+query, http.Header{header: {value}})).To(Equal(effective))
	},
	Entry("is in _method", "GET", "a=1&_method=delete#top", "", "", "DELETE"),
	Entry("is in an escaped key", "GET", "%5Fmethod=%44ELETE", "", "", "DELETE"),
	Entry("is after a semicolon", "HEAD", "a=%;_METHOD=Put", "", "", "PUT"),
	Entry("is in _HttpMethod", "GET", "_HttpMethod=PATCH", "", "", "PATCH"),
	Entry("is in a key named as the header", "GET", "x-http-method-override=POST", "", "", "POST"),
	Entry("is in X-HTTP-Method-Override", "GET", "", "X-Http-Method-Override", "DELETE", "DELETE"),
	Entry("is in X-HTTP-Method", "POST", "", "X-Http-Method", "MERGE", "MERGE"),
	Entry("is in X-Method-Override", "GET", "", "X-Method-Override", "get, delete", "DELETE"),
	Entry("is never a read in place of a write", "POST", "_method=GET", "", "", "POST"),
	Entry("is not in other keys", "GET", "method=search&shipping_method=post", "", "", "GET"),
	Entry("is not what a preflight asks about", "OPTIONS", "", "Access-Control-Request-Method", "DELETE", "OPTIONS"),
)

var _ = Describe("Holding back", func() {
	DescribeTable("applies to",
		func(kind, method, url string, held bool) {
			exemptions, err := explore.ParseExemptions([]string{"post /graphql", "WS /live", "GET /docs/*", "PUT https://*.shop.test/seen/*/now"})
			Expect(err).NotTo(HaveOccurred())
			isHeld := explore.SendRules{Exemptions: exemptions, Holding: true}.Route(kind, method, url) == explore.Hold
			Expect(isHeld).To(Equal(held))
		},
		Entry("a state-changing request", "request", "DELETE", "https://shop.test/graphql", true),
		Entry("a navigation", "navigation", "GET", "https://shop.test/help", true),
		Entry("a WebSocket message", "websocket-message", "", "wss://shop.test/orders", true),
		Entry("a longer path than the allowed one", "request", "POST", "https://shop.test/graphql/admin", true),
		Entry("a path that looks like the allowed host", "request", "PUT", "https://other.test/a.shop.test/seen/1/now", true),
		Entry("a query that looks like the allowed path", "request", "PUT", "https://a.shop.test/seen/1?to=/now", true),
		Entry("no read", "request", "GET", "https://shop.test/a", false),
		Entry("no allowed request", "request", "POST", "https://shop.test/graphql?op=read", false),
		Entry("no allowed URL", "request", "PUT", "https://a.shop.test/seen/1/now", false),
		Entry("no allowed socket", "websocket-message", "", "wss://shop.test/live", false),
		Entry("no allowed navigation", "navigation", "GET", "https://shop.test/docs/a/b", false),
	)

	It("refuses a pattern that is malformed or lets everything through", func() {
		for _, pattern := range []string{"/graphql", "POST graphql", "POST /a /b", "* /a", "POST /*", "POST https://*/*", ""} {
			Expect(explore.ParseExemptions([]string{pattern})).Error().To(MatchError(ContainSubstring("the allowed request")), pattern)
		}
	})
})

var _ = DescribeTable("The send rules",
	func(rules explore.SendRules, kind, method, url string, route explore.Route) {
		rules.Exemptions, _ = explore.ParseExemptions([]string{"POST https://api.test/graphql"})
		Expect(rules.Route(kind, method, url)).To(Equal(route))
		Expect(rules.Reaches(method, url) || route != explore.Send).To(BeTrue())
	},
	Entry("send a write during the load", explore.SendRules{}, explore.Request, "POST", "https://shop.test/a", explore.Send),
	Entry("hold a beacon during the load", explore.SendRules{}, explore.Beacon, "POST", "https://shop.test/a", explore.Hold),
	Entry("answer a sealed read from the store", sealedBy("authentication", ""), explore.Request, "GET", "https://shop.test/a", explore.StoredOnly),
	Entry("put the seal above an allowed request", sealedBy("authentication", ""), explore.Request, "POST", "https://api.test/graphql", explore.Hold),
	Entry("keep the seal through a reload", explore.SendRules{Sealed: true, Step: archive.Action{Do: explore.Reload}}, explore.Navigation, "GET", "https://shop.test/", explore.StoredOnly),
	Entry("lift it for a disposable app", sealedBy("form-submission", "https://shop.test"), explore.Navigation, "POST", "https://shop.test/a", explore.Send),
	Entry("lift it for its sockets", sealedBy("authentication", "https://shop.test"), explore.SocketMessage, "", "wss://shop.test/a", explore.Send),
	Entry("lift it for its allowed requests", sealedBy("authentication", "https://shop.test"), explore.Request, "POST", "https://api.test/graphql", explore.Send),
	Entry("not lift it for another port", sealedBy("authentication", "https://shop.test"), explore.Request, "GET", "https://shop.test:8/a", explore.StoredOnly),
	Entry("not lift it for another host", sealedBy("authentication", "https://shop.test"), explore.Request, "POST", "https://shop.test.pay.test/a", explore.Hold),
	Entry("keep a disposable app on its page when a link is clicked", sealedBy("navigation", "https://shop.test"), explore.Navigation, "GET", "https://shop.test/a", explore.Hold),
)

func sealedBy(rule, disposable string) explore.SendRules {
	return explore.SendRules{Holding: true, Sealed: true, Disposable: disposable, Step: archive.Action{Do: explore.Click, Sealed: rule}}
}

var _ = DescribeTable("A link is plain only if its wording and its address are",
	func(path, wording string, plain bool) {
		objection := explore.Refuse(explore.Click, "", explore.Facts{Page: "https://shop.test/", Href: "https://shop.test" + path, Wording: wording})
		Expect(objection).NotTo(BeNil())
		Expect(objection.IsPlainLink()).To(Equal(plain))
	},
	Entry(nil, "/about", "About", true), Entry(nil, "/x", "Delete", false), Entry(nil, "/items/3/delete", "Tidy", false),
	Entry(nil, "/logout", "Bye", false), Entry(nil, "/x?action=remove", "Tidy", false), Entry(nil, "/x?_method=PUT", "Tidy", false),
)
