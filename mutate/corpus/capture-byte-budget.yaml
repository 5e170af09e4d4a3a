id: capture-byte-budget
why: 'Rule: a capture that the byte budget cut is incomplete.'
file: internal/traffic/live.go
in: (*Proxy).Bytes
find: 's.bytes.Load() > s.config.MaxBytes'
replace: 'false'
package: ./capture
expect: Page ends when it has spent its budget of bytes
