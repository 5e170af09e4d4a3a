id: content-encodings-unbounded
why: "Fixed bug: one response could stack any number of decoders."
file: internal/traffic/httpread/encoding.go
in: "Decode"
find: "len(names) > maxEncodings"
replace: "false"
package: ./internal/pass
expect: "TestCompressionIsBounded/in layers"
