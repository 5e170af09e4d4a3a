id: doctor-ready-without-browser
why: 'Rule: a machine with no browser is not called ready.'
file: internal/doctor/doctor.go
in: Examine
find: 'report.Checks[0].Found'
replace: 'true'
package: ./internal/doctor
expect: TestABareMachineIsToldWhatToInstall
