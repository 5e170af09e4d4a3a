id: dossier-flag-matches-one-word
why: 'Rule: a match decides a case, so one shared word must not be enough.'
file: dossier/flag.go
in: matchCases
find: 'len(place) > 0 && 2*len(place) >= len(said)'
replace: 'len(place) > 0'
package: ./dossier
expect: 'FlagBug opens its own case rather than match on one word among many'
