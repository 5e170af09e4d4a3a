id: verify-unsealed-unsaid
why: "Fixed bug: the text of a PASS did not say that the agent could have read the held-out tests."
file: cmd/internal/dossiertext/rebuild.go
in: "Verification"
find: |-
  !v.Sealed
replace: |-
  false
package: ./cmd/internal/dossiertext
expect: "TestAVerificationSaysWhenNothingWasSealed"
