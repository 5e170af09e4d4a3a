id: mcp-declined-form-decides
why: |-
  Rule: what a declined form holds is no decision of the person.
file: cmd/internal/mcp/interview.go
in: answerOf
find: |-
  result.Action != protocol.ElicitationResponseActionAccept
replace: |-
  false
package: ./cmd/internal/mcp
expect: |-
  calls without a session, as of 2026-07-28 ask by having the call repeated, and take nothing from a declined form
