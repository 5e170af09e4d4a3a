package explore

import (
	"regexp"
	"slices"
)

// SignInForm is the controls of one step of a sign-in. Any may be nil: some sites ask for the name and the password on separate pages.
type SignInForm struct{ User, Password, Submit *Candidate }

var (
	signInName    = regexp.MustCompile(`(?i)^\W*((sign|log)[ -]?(in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesión|entrar|accedi|inloggen|войти|登录|ログイン)\W*$`)
	signInAddress = regexp.MustCompile(`(?i)[/#](log|sign)[_-]?(in|on)(\.\w+)?/?([?#]|$)`)
	goesOn        = regexp.MustCompile(`(?i)^\W*(next|continue|submit)\W*$`)
	// otherPurpose is what else a form with a password may be for.
	otherPurpose = regexp.MustCompile(`(?i)sign[ -]?up|regist|create|join|change|reset|update|save|delete|remove|new[ _-]?password`)
)

// FindSignIn returns the form with which a page signs a visitor in. It passes over one that makes an account or changes a password.
func FindSignIn(controls []Candidate) (form SignInForm, found bool) {
	for i, c := range controls {
		together := func(other Candidate) bool {
			return other.Frame == c.Frame && other.Field.Submitter == c.Field.Submitter
		}
		if c.Input != "password" || count(controls, func(other Candidate) bool { return other.Input == "password" && together(other) }) > 1 {
			continue
		}
		form = SignInForm{Password: &controls[i], Submit: submitterOf(controls, c)}
		if otherPurpose.MatchString(c.Field.Names) || form.Submit != nil && otherPurpose.MatchString(form.Submit.Name) && !signInName.MatchString(form.Submit.Name) {
			continue
		}
		for k, other := range controls[:i] {
			if takesName(other) && together(other) {
				form.User = &controls[k]
			}
		}
		return form, true
	}
	at := slices.IndexFunc(controls, takesName)
	if count(controls, takesName) != 1 || !signInAddress.MatchString(controls[at].Facts.Page) || slices.ContainsFunc(controls, func(c Candidate) bool { return c.Input == "password" }) {
		return SignInForm{}, false
	}
	return SignInForm{User: &controls[at], Submit: submitterOf(controls, controls[at])}, true
}

func takesName(c Candidate) bool { return slices.Contains([]string{"text", "email", "tel"}, c.Input) }

func count(controls []Candidate, is func(Candidate) bool) (n int) {
	for _, c := range controls {
		if is(c) {
			n++
		}
	}
	return n
}

func submitterOf(controls []Candidate, field Candidate) *Candidate {
	for _, is := range []func(Candidate) bool{
		func(c Candidate) bool { return field.Field.Submitter != 0 && c.ID == field.Field.Submitter },
		func(c Candidate) bool {
			return c.Clickable && c.Facts.Href == "" && (signInName.MatchString(c.Name) || goesOn.MatchString(c.Name))
		},
	} {
		if at := slices.IndexFunc(controls, func(c Candidate) bool { return c.Frame == field.Frame && is(c) }); at >= 0 {
			return &controls[at]
		}
	}
	return nil
}

// Same is true if two forms ask for the same things under the same names.
func (f SignInForm) Same(other SignInForm) bool {
	same := func(a, b *Candidate) bool { return a == b || a != nil && b != nil && a.Field.Names == b.Field.Names }
	return same(f.User, other.User) && same(f.Password, other.Password)
}

// WayToSignIn returns the link or button that leads to a sign-in form, or nil.
func WayToSignIn(controls []Candidate) *Candidate {
	at := slices.IndexFunc(controls, func(c Candidate) bool {
		return !c.IsPage && c.Clickable && (signInName.MatchString(c.Name) || signInAddress.MatchString(c.Facts.Href))
	})
	if at < 0 {
		return nil
	}
	return &controls[at]
}
