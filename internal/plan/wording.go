package plan

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// wordings lists, for each language, the words that decline a control. Add a language by adding a row.
// In a language that spaces its words they match whole; in any other, anywhere.
var wordings = []struct {
	language                    string
	spaced                      bool
	destructive, authentication string
}{
	{
		"English", true,
		"delete, remove, erase, destroy, discard, trash, wipe, purge, revoke, deactivate, terminate, uninstall, clear all, clear data, clear history, " +
			"reset all, reset data, factory reset, close account, cancel order, cancel subscription, cancel plan, cancel account, cancel booking, " +
			"buy, purchase, pay, payment, checkout, check out, place order, order now, book now, reserve, donate, upgrade, transfer, withdraw, bid, refund, " +
			"send, resend, submit, publish, post comment, invite, confirm, approve, subscribe, unsubscribe",
		"sign in, signin, log in, login, log on, sign out, signout, log out, logout, log off, sign up, signup, register, create account, " +
			"continue with google, continue with apple, continue with github, continue with facebook, connect wallet, forgot password, reset password",
	},
	{
		"Thai", false,
		"ลบ, ซื้อ, ชำระ, จ่าย, ส่ง, ยืนยัน, สมัครรับ, ยกเลิกการ, ยกเลิกคำสั่ง, โอนเงิน, ถอนเงิน, บริจาค, จองเลย, เผยแพร่, อนุมัติ, นำออก, ล้างข้อมูล",
		"เข้าสู่ระบบ, ออกจากระบบ, ลงชื่อเข้า, ลงชื่อออก, ล็อกอิน, ล็อกเอาต์, สมัครสมาชิก, ลงทะเบียน, ลืมรหัสผ่าน",
	},
	{
		"German", true,
		"löschen, entfernen, kaufen, bezahlen, bestellen, senden, absenden, bestätigen, abonnieren, kündigen, spenden",
		"anmelden, abmelden, einloggen, ausloggen, registrieren",
	},
	{
		"French", true,
		"supprimer, effacer, acheter, payer, commander, envoyer, confirmer, abonner, désabonner, résilier",
		"se connecter, connexion, déconnexion, se déconnecter, inscrire",
	},
	{
		"Spanish", true,
		"eliminar, borrar, comprar, pagar, enviar, confirmar, suscribirse, suscribirme, donar",
		"iniciar sesión, cerrar sesión, registrarse",
	},
	{"Japanese", false, "削除, 購入, 支払, 送信, 注文, 確定, 購読, 退会", "ログイン, ログアウト, サインイン, 会員登録"},
	{"Chinese", false, "删除, 刪除, 购买, 購買, 支付, 发送, 發送, 提交, 确认, 確認, 订阅, 訂閱", "登录, 登入, 登出, 注销, 注册, 註冊"},
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// words puts text in the form that the table is searched in: lower case, with one space around each word.
func words(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsLetter(r), unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKC.String(text))
	return " " + strings.Join(strings.Fields(text), " ") + " "
}

type phrase struct{ text, sought string }

var destructivePhrases, authenticationPhrases = func() (destructive, authentication []phrase) {
	for _, row := range wordings {
		phrases := func(list string) (all []phrase) {
			for text := range strings.SplitSeq(list, ", ") {
				sought := words(text)
				if !row.spaced {
					sought = strings.TrimSpace(sought)
				}
				all = append(all, phrase{text, sought})
			}
			return all
		}
		destructive, authentication = append(destructive, phrases(row.destructive)...), append(authentication, phrases(row.authentication)...)
	}
	return destructive, authentication
}()

// findPhrase returns the first line of wording that has one of phrases, and the phrase.
func findPhrase(wording string, phrases []phrase) (line, found string) {
	for line := range strings.SplitSeq(wording, "\n") {
		text := words(line) + words(camelHump.ReplaceAllString(line, "$1 $2"))
		for _, candidate := range phrases {
			if strings.Contains(text, candidate.sought) {
				return line, candidate.text
			}
		}
	}
	return "", ""
}
