id: redact-multipart-unfinished
why: 'Fixed bug: multipart that ended inside a header passed for whole, so its last bytes did not count.'
file: internal/redact/body.go
in: unexpectedEnd.Read
find: 'io.ErrUnexpectedEOF'
replace: 'io.EOF'
package: ./internal/redact
expect: BodyDigest tells apart bodies that differ after the last boundary of unfinished multipart
