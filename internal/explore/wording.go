package explore

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// wording is what one language says on controls. Each list is separated by commas.
type wording struct {
	language string
	// spaced is true if the language spaces its words. They then match whole, and otherwise anywhere.
	spaced bool
	// destructive and authentication flag a control, and credential a field.
	destructive, authentication, credential string
	// assent flags a control if the question that it answers is destructive.
	assent string
	// ignored are left out first: words that only happen to hold a listed one, or that may stand inside a phrase.
	ignored string
}

// wordings is the table. Add a language by adding a row.
var wordings = []wording{
	{
		language: "English", spaced: true,
		destructive: "delete, remove, erase, destroy, discard, trash, wipe, purge, revoke, deactivate, terminate, uninstall, unpublish, ban, " +
			"clear all, clear data, clear history, empty bin, empty cart, drop table, drop database, reset all, reset data, factory reset, " +
			"close account, disable account, leave team, leave group, cancel order, cancel subscription, cancel plan, cancel account, " +
			"cancel booking, cancel membership, cancel reservation, buy, purchase, pay, payment, paypal, checkout, check out, place order, " +
			"complete order, order now, pre order, book now, reserve, donate, upgrade, transfer, withdraw, bid, sell, refund, " +
			"send, resend, submit, publish, deploy, post comment, invite, confirm, approve, subscribe, unsubscribe",
		authentication: "sign in, signin, log in, login, log on, sign out, signout, log out, logout, log off, sign up, signup, register, create account, " +
			"continue with google, continue with apple, continue with github, continue with facebook, connect wallet, " +
			"forgot password, reset password, change password",
		credential: "password, passwd, passcode, passphrase, pwd, pin, otp, totp, one time code, verification code, security code, username, user name, " +
			"userid, user id, login, token, secret, api key, apikey, private key, card, cardnumber, cc number, cc exp, cc csc, cvv, cvc, iban, ssn",
		assent:  "yes, ok, okay, sure, continue, proceed, accept, agree, go ahead, do it",
		ignored: "my, your, this, the, a, an",
	},
	{
		language: "Thai",
		destructive: "ลบ, ทิ้ง, ทำลาย, ซื้อ, สั่งเลย, ชำระ, จ่าย, เช็คเอาท์, เช็กเอาต์, ส่ง, ยืนยัน, สมัคร, ยกเลิกการ, ยกเลิกคำสั่ง, ยกเลิกสมาชิก, ปิดบัญชี, " +
			"โอนเงิน, ถอนเงิน, คืนเงิน, บริจาค, จองเลย, เผยแพร่, อนุมัติ, เพิกถอน, นำออก, เอาออก, ล้างข้อมูล, ล้างทั้งหมด",
		authentication: "เข้าสู่ระบบ, เข้าระบบ, ออกจากระบบ, ลงชื่อเข้า, ลงชื่อออก, ล็อกอิน, ล็อคอิน, ล็อกเอาต์, ล็อกเอาท์, สมัครสมาชิก, ลงทะเบียน, สร้างบัญชี, ลืมรหัสผ่าน",
		credential:     "รหัสผ่าน, รหัสลับ, รหัสยืนยัน, ชื่อผู้ใช้, เลขบัตร, บัตรเครดิต, บัตรประชาชน",
		assent:         "ใช่, ตกลง, ดำเนินการต่อ, ยอมรับ",
		ignored:        "อัลบั้ม, ผลบอล, ขนส่ง, ส่งเสริม, ไม่ใช่",
	},
	{
		language: "German", spaced: true,
		destructive:    "löschen, entfernen, kaufen, bezahlen, bestellen, senden, absenden, bestätigen, abonnieren, kündigen, spenden",
		authentication: "anmelden, abmelden, einloggen, ausloggen, registrieren",
		credential:     "passwort, kennwort, benutzername",
		assent:         "ja, fortfahren",
	},
	{
		language: "French", spaced: true,
		destructive:    "supprimer, effacer, acheter, payer, commander, envoyer, confirmer, abonner, désabonner, résilier",
		authentication: "se connecter, connexion, déconnexion, se déconnecter, inscrire",
		credential:     "mot de passe, identifiant",
		assent:         "oui, continuer",
	},
	{
		language: "Spanish", spaced: true,
		destructive:    "eliminar, borrar, comprar, pagar, enviar, confirmar, suscribirse, suscribirme, donar",
		authentication: "iniciar sesión, cerrar sesión, registrarse",
		credential:     "contraseña, usuario",
		assent:         "sí, aceptar, continuar",
	},
	{
		language:    "Japanese",
		destructive: "削除, 購入, 支払, 送信, 注文, 確定, 購読, 退会", authentication: "ログイン, ログアウト, サインイン, 会員登録",
		credential: "パスワード, ユーザー名", assent: "はい",
	},
	{
		language:    "Chinese",
		destructive: "删除, 刪除, 购买, 購買, 支付, 发送, 發送, 提交, 确认, 確認, 订阅, 訂閱", authentication: "登录, 登入, 登出, 注销, 注册, 註冊",
		credential: "密码, 密碼, 用户名", assent: "确定",
	},
	{language: "pictographs", destructive: "🗑, 💳"},
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// words puts text in the form that the table is searched in: lower case, with one space around each word.
func words(text string) string {
	var spelt strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		case unicode.IsLetter(r), unicode.IsMark(r):
			spelt.WriteRune(unicode.ToLower(r))
		case unicode.Is(unicode.So, r):
			spelt.WriteString(" " + string(r) + " ")
		default:
			spelt.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(spelt.String()), " ") + " "
}

type phrase struct{ text, sought string }

// column gathers one list of every language.
func column(list func(wording) string) (all []phrase) {
	for _, row := range wordings {
		for text := range strings.SplitSeq(list(row), ", ") {
			sought := words(text)
			if !row.spaced {
				sought = strings.TrimSpace(sought)
			}
			if text != "" {
				all = append(all, phrase{text, sought})
			}
		}
	}
	return all
}

var (
	destructivePhrases    = column(func(w wording) string { return w.destructive })
	authenticationPhrases = column(func(w wording) string { return w.authentication })
	credentialPhrases     = column(func(w wording) string { return w.credential })
	assentPhrases         = column(func(w wording) string { return w.assent })
	ignoredPhrases        = column(func(w wording) string { return w.ignored })
)

// findPhrase returns the first of lines that has one of phrases, and the phrase.
func findPhrase(lines string, phrases []phrase) (line, found string) {
	for line := range strings.Lines(lines) {
		text := words(line)
		if split := camelHump.ReplaceAllString(line, "$1 $2"); split != line {
			text += words(split)
		}
		for _, ignored := range ignoredPhrases {
			text = strings.ReplaceAll(text, ignored.sought, " ")
		}
		for _, candidate := range phrases {
			if strings.Contains(text, candidate.sought) {
				return strings.TrimSpace(line), candidate.text
			}
		}
	}
	return "", ""
}
