package facts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/facts"
)

func TestFacts(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "facts")
}

const production, staging = "https://shop.example/", "http://127.0.0.1:3000/"

var sides = facts.Sides{ReferencePasses: 1, Pages: []string{production, staging}}

// differences lists the rows whose values are not all equal.
func differences(s facts.Sides, passes ...[]evidence.Fact) (all []string) {
	for _, row := range s.Rows(passes, false) {
		if strings.Join(row.Values, "") != strings.Repeat(row.Values[0], len(row.Values)) {
			all = append(all, fmt.Sprintf("%s:%s[%s] %s", row.Kind, row.Target, row.Property, strings.Join(row.Values, " | ")))
		}
	}
	return all
}

type note = map[string]any

func tell(store *facts.Store, notes ...note) *facts.Store {
	for _, n := range notes {
		text, _ := json.Marshal(n)
		store.Add(string(text))
	}
	return store
}

func item(name, value string) note {
	return note{"id": "stored\n" + name, "kind": "storage", "target": "localStorage " + name, "value": value, "form": "text"}
}

func written(line string) note {
	return note{"id": "cookie", "kind": "cookie", "value": line, "form": "cookie", "address": production, "nowMs": 1_700_000_000_000}
}

func noted(page string, notes ...note) []evidence.Fact {
	return tell(facts.NewStore(page), notes...).Take(nil)
}

var _ = Describe("What a page stores", func() {
	It("is compared field by field", func() {
		Expect(differences(sides, noted(production, item("cart", `{"a":1,"b":[2]}`)), noted(staging, item("cart", `{"b":[3],"a":1}`)))).
			To(ConsistOf("storage:localStorage cart[b[0]] 2 | 3"))
	})

	DescribeTable("counts as the same", func(reference, other note) {
		Expect(differences(sides, noted(production, reference), noted(staging, other))).To(BeEmpty())
	},
		Entry("with each side's own address", item("from", production+"a"), item("from", staging+"a")),
		Entry("with production's address on both", item("from", production+"a"), item("from", production+"a")),
		Entry("with each side's bare origin", item("api", "https://shop.example"), item("api", "http://127.0.0.1:3000")),
		Entry("as encoded JSON in another order", written("p=%7B%22a%22%3A1%2C%22b%22%3A2%7D"), written("p=%7B%22b%22%3A2%2C%22a%22%3A1%7D")),
		Entry("with a lifetime as a date", written("a=1; max-age=86400"), written("a=1;Path=/;Expires=Wed, 15 Nov 2023 22:13:19 GMT")),
		Entry("where an archive has blanked a cookie", item("user", "id 7, of abc"), item("user", "id 7, of REDACTED")),
		Entry("with each side's own token", item("access_token", "fa4efa4e11112222"), item("access_token", "fa4efa4e33334444")),
	)

	DescribeTable("differs", func(reference, other note) {
		Expect(differences(sides, noted(production, reference), noted(staging, other))).NotTo(BeEmpty())
	},
		Entry("as text and as its JSON", item("theme", "dark"), item("theme", `"dark"`)),
		Entry("empty and under another name", item("a", ""), item("b", "")),
		Entry("by a host that only begins alike", item("from", "https://shop.example.org/a"), item("from", staging+"a")),
		Entry("by a cookie's lifetime", written("a=1; max-age=86400"), written("a=1")),
		Entry("by a cookie's path", written("a=1; path=/shop"), written("a=1")),
		Entry("beside what an archive has blanked", item("user", "id 7, of abc"), item("user", "id 8, of REDACTED")),
		Entry("by a token that is missing", item("access_token", "fa4efa4e11112222"), item("access_token", "undefined")),
	)

	It("lasts until it is dropped, and what passes is taken once", func() {
		store := tell(facts.NewStore(production), item("a", "1"), note{"kind": "clipboard", "target": "text/plain", "value": "x"})
		Expect(store.Take(nil)).To(HaveLen(2))
		Expect(store.Take(nil)).To(HaveLen(1))
		Expect(tell(store, note{"id": "stored\n", "drop": true}).Take(nil)).To(BeEmpty())
	})

	It("forgets a cookie that was only tried, and keeps the deletion of any other", func() {
		Expect(noted(production, written("probe=1"), written("probe=; max-age=0"))).To(BeEmpty())
		Expect(noted(production, written("sid=; expires=Thu, 01 Jan 1970 00:00:00 GMT"))).To(ConsistOf(HaveField("Value", "deleted")))
	})

	It("is compared past the most that is listed", func() {
		many := func(last string) (notes []note) {
			for i := range 2500 {
				notes = append(notes, item(fmt.Sprint(i), "1"))
			}
			return append(notes, item("last", last))
		}
		Expect(differences(sides, noted(production, many("1")...), noted(staging, many("2")...))).To(HaveLen(1))
	})

	It("leaves out an item of a saved sign-in against an archive, but not against a live page", func() {
		signedIn := func(saved, now string) []evidence.Fact {
			store := facts.NewStore(production)
			store.SavedItem("user", saved)
			return tell(store, item("user", now)).Take(nil)
		}
		Expect(differences(sides, signedIn("ann", "ann"), noted(production))).To(BeEmpty())
		Expect(differences(sides, signedIn("ann", "ann"), signedIn("bob", "bob"))).To(BeEmpty())
		Expect(differences(sides, signedIn("ann", "ann"), signedIn("ann", "undefined"))).To(HaveLen(1))
	})
})

var _ = Describe("A file that the head names", func() {
	linked := func(form, address string, files map[string]string) []evidence.Fact {
		store := tell(facts.NewStore(production), note{"id": "head", "kind": "head", "target": "link", "value": address, "form": form})
		return store.Take(func(address string) (facts.File, bool) {
			Expect(address).To(HavePrefix(production))
			body, found := files[strings.TrimPrefix(address, production)]
			return facts.File{Status: 200, Body: []byte(body)}, found
		})
	}
	files := map[string]string{"a": "green", "b": "green", "c": "red", "m": `{"icons":[{"src":"a"}]}`, "n": `{"icons":[{"src":"/b"}]}`, "o": `{"icons":[{"src":"c"}]}`}

	DescribeTable("counts by its content", func(form, reference, other string, differing int) {
		Expect(differences(sides, linked(form, reference, files), linked(form, other, files))).To(HaveLen(differing))
	},
		Entry("renamed", "file", production+"a", production+"b", 0),
		Entry("inlined", "file", production+"a", "data:image/png;base64,Z3JlZW4=", 0),
		Entry("changed", "file", production+"a", production+"c", 1),
		Entry("missing from an older archive", "file", production+"a", production+"lost", 0),
		Entry("on another site, which is not asked", "file", "https://cdn.example/a", "https://cdn.example/b", 1),
		Entry("a manifest with renamed pictures", "manifest", production+"m", production+"n", 0),
		Entry("a manifest with other pictures", "manifest", production+"m", production+"o", 1),
	)
})

var _ = Describe("A response", func() {
	answered := func(address, resource string, lines ...string) []evidence.Fact {
		entry := archive.Entry{Method: "GET", URL: address, Resource: resource, Status: 200}
		for _, line := range lines {
			name, value, _ := strings.Cut(line, ": ")
			entry.Headers = append(entry.Headers, archive.Header{Name: name, Value: value})
		}
		checkpoints := make([]evidence.Checkpoint, 1)
		facts.AddResponses(checkpoints, []facts.Response{{Entry: entry}}, production, production)
		return checkpoints[0].Facts
	}
	differing := func(reference, other string) []string {
		return differences(sides, answered(production, "document", strings.Split(reference, "\n")...), answered(production, "document", strings.Split(other, "\n")...))
	}

	DescribeTable("is the same with", func(reference, other string) { Expect(differing(reference, other)).To(BeEmpty()) },
		Entry("another nonce, hash and order", "Content-Security-Policy: img-src *; script-src 'self' 'nonce-a1' 'sha256-AA=='",
			"content-security-policy: script-src 'sha256-BB==' 'sha256-CC==' 'nonce-b2' 'SELF';img-src *;"),
		Entry("headers that no browser acts on", "Server: a\nEtag: 1\nX-Request-Id: 1", "Server: b\nX-Powered-By: c"),
		Entry("another spelling", "Strict-Transport-Security: max-age=9; includeSubDomains", "Strict-Transport-Security: includesubdomains;max-age=9"),
		Entry("a cache's countdown", "Cache-Control: max-age=60", "Cache-Control: public, max-age=41"),
		Entry("another value of a cookie", "Set-Cookie: sid=a; HttpOnly", "Set-Cookie: sid=b; httponly; Path=/"),
		Entry("a cookie's date, later", "Date: Mon, 01 Jan 2024 00:00:00 GMT\nSet-Cookie: a=1; Expires=Mon, 01 Jan 2024 01:00:00 GMT",
			"Date: Tue, 02 Jan 2024 00:00:01 GMT\nSet-Cookie: a=1; Expires=Tue, 02-Jan-2024 01:00:00 GMT"),
	)

	DescribeTable("differs by", func(reference, other, difference string) {
		Expect(differing(reference, other)).To(ConsistOf(difference))
	},
		Entry("framing", "X-Frame-Options: DENY", "", "header:page[x-frame-options] deny | "),
		Entry("a nonce that is gone", "Content-Security-Policy: script-src 'nonce-a1'", "Content-Security-Policy: script-src 'unsafe-inline'",
			"header:page[content-security-policy script-src] 'nonce-…' | 'unsafe-inline'"),
		Entry("a feature", "Permissions-Policy: camera=(), usb=()", "Permissions-Policy: usb=(), camera=(self)", "header:page[permissions-policy camera] nobody | self"),
		Entry("a file's name", `Content-Disposition: attachment; filename="a.csv"`, "Content-Disposition: attachment; filename=b.csv",
			"header:page[content-disposition] attachment named a.csv | attachment named b.csv"),
		Entry("caching", "Cache-Control: no-store", "Cache-Control: max-age=600", "header:page[cache-control] not stored | used again without asking"),
		Entry("a cookie's attributes", "Set-Cookie: sid=a; HttpOnly", "Set-Cookie: sid=a",
			"cookie:sid[set by the server] Path=/; HttpOnly; until the browser closes | Path=/; until the browser closes"),
	)

	It("counts under whatever name a script has", func() {
		reference := answered(production+"a.js", "script", "X-Content-Type-Options: nosniff")
		Expect(differences(sides, reference, answered(production+"b.js", "script", "X-Content-Type-Options: nosniff"))).To(BeEmpty())
		Expect(differences(sides, reference, answered(production+"b.js", "script"))).To(HaveLen(1))
	})

	It("is left to the network where only one side asked, and to its own site where it is another's", func() {
		Expect(differences(sides, answered(production+"api", "fetch", "X-Frame-Options: DENY"), nil)).To(BeEmpty())
		Expect(answered("https://ads.example/", "document", "Set-Cookie: a=1")).To(BeEmpty())
	})
})
