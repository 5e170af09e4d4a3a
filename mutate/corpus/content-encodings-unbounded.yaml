id: content-encodings-unbounded
why: "Fixed bug: one response could stack any number of decoders."
file: internal/traffic/decode.go
in: "decoded"
find: "len(names) > maxEncodings"
replace: "false"
package: ./internal/pass
expect: "TestCompressionIsBounded/in layers"
