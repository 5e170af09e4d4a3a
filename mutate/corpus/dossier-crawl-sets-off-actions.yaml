id: dossier-crawl-sets-off-actions
why: 'Rule: a crawl must not request a path that reads like an action, such as /logout.'
file: dossier/frontier.go
in: (*frontier).next
find: '!readsLikeAction.MatchString(words)'
replace: 'words != ""'
package: ./dossier
expect: 'Crawl records what it saw, and opens a case only where source and site disagree'
