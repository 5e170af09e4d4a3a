package landing

import (
	"regexp"
	"slices"
)

var (
	signInWords = regexp.MustCompile(`(?i)\b((sign|log)[ -]?(in|on)|single sign-on|sso|authenticat(e|ion required)|continue with|session (has )?(expired|timed out)|` +
		`anmelden|anmeldung|einloggen|se connecter|connexion|inicia[r]? sesi|accedi|entrar|inloggen|logga in|zaloguj)(\b|ón)|войти|вход|ログイン|サインイン|登录|登入|로그인`)
	signOutWords  = regexp.MustCompile(`(?i)\b(sign|log)[ -]?(out|off)\b|abmelden|déconnecter|déconnexion|cerrar sesión|uitloggen|выйти|ログアウト|退出|로그아웃`)
	proceedWords  = regexp.MustCompile(`(?i)^(continue|next|verify|weiter|continuer|suivant|continuar|siguiente)\b|magic link|(send|email) (me )?(a |the )?(link|code)`)
	settingsWords = regexp.MustCompile(`(?i)\b(change|update|save|set|reset|delete|create|register|sign up|ändern|speichern|modifier|enregistrer|cambiar|guardar)\b`)
	botCheckTitle = regexp.MustCompile(`(?i)^(just a moment|one moment, please|attention required|security (check|checkpoint|verification)|(bot|robot|human|browser) (check|verification)|captcha|ddos-guard)\W*($|\|)`)
	botCheckWords = regexp.MustCompile(`(?i)(checking|verifying) (your browser|if the site connection)|(verify|verifying|confirm|prove|sure|checking) (that |if )?you('re|’re| are) (a human|human|not a)|` +
		`are you (a )?(robot|human|bot)|not a (ro)?bot\b|unusual traffic|press (&|and) hold to confirm|pardon our interruption|enable javascript and cookies to continue|` +
		`(complete|solve) the (security check|captcha)`)
)

// isSignIn is true for a page whose purpose is to sign a visitor in. sentToSignIn means that its address says so.
func (o outline) isSignIn(sentToSignIn, signedIn bool) bool {
	page := o.main()
	if !sentToSignIn && o.says(signOutWords, link, button) && !page.says(signInWords, button) {
		return false
	}
	announced := sentToSignIn || page.isTitled(signInWords)
	if page.count(password) > 0 {
		return page.asksForPassword(announced, signedIn)
	}
	if page.count(identity, otherField) > 2 {
		return false
	}
	if page.count(identity) > 0 && page.says(signInWords, button) || page.count(identity, otherField) == 1 && page.says(proceedWords, button) && (announced || page.count(identity) == 1) {
		return announced || page.isSparse() && !page.startsAfter(identity)
	}
	// What is left has only buttons for providers, or a link.
	return page.isSparse() && (sentToSignIn || announced && page.says(signInWords, link, button))
}

func (o outline) asksForPassword(announced, signedIn bool) bool {
	offered := o.says(signInWords, button)
	switch {
	case !offered && (o.count(password) > 1 || o.says(settingsWords, button)):
		return false
	case announced, slices.ContainsFunc(o.parts, func(p part) bool { return p.role == password && p.inDialog }):
		return true
	case o.startsAfter(password):
		return false
	}
	return o.isSparse() || signedIn && offered
}

// startsAfter is true if the page's first main heading follows the field, which is then in a header, whatever the markup calls it.
func (o outline) startsAfter(field role) bool {
	return slices.IndexFunc(o.parts, func(p part) bool { return p.top }) > slices.IndexFunc(o.parts, func(p part) bool { return p.role == field })
}

// isSignedOut is true for a page that offers to sign in, anywhere, and not to sign out.
func (o outline) isSignedOut() bool {
	return o.says(signInWords, link, button) && !o.says(signOutWords, link, button)
}

// isBotCheck is false for a form that merely has a captcha in it.
func (o outline) isBotCheck() bool {
	page := o.main()
	if !page.isSparse() || page.count(password, identity) > 0 || page.count(otherField) > 1 {
		return false
	}
	return page.isTitled(botCheckTitle) || page.isTitled(botCheckWords) || page.says(botCheckWords, prose, heading, label, button) ||
		page.count(challengeWidget) > 0 && page.count(otherField) == 0
}
