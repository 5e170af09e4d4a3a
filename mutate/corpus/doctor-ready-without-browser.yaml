id: doctor-ready-without-browser
why: 'Rule: a machine with no browser is not called ready.'
file: cmd/internal/doctor/doctor.go
in: Examine
find: 'report.Checks[0].Found'
replace: 'true'
package: ./cmd/internal/doctor
expect: TestABareMachineIsToldWhatToInstall
