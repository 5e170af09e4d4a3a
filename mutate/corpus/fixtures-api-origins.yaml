version: 1
id: fixtures-api-origins
why: "Rule: the fixture API answers only the other two sites. Open to every origin, it would let a replay that sends the wrong Origin pass."
file: fixtures/endpoints.go
in: (*Sites).serveQuote
find: from+"/" == s.Motion || from+"/" == s.Capability
replace: from != ""
package: ./fixtures
expect: The fixture sites open the API to each other and to nobody else
