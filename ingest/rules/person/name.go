package person

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// shortestName tells a given name or a short form of one, such as Sam, from initials.
const shortestName = 3

// name is what can be read from the name in an identity.
type name struct {
	display     string   // as "First Last", without remarks
	words       []string // folded, without initials
	initials    string
	handle      string // folded, if the name is one word
	capitalised bool   // that one word is written as a first or last name would be
}

var (
	placeholderNames = setOf("your name", "first last", "firstname lastname", "first name last name", "full name",
		"my name", "user name", "public profile", "no name", "no author", "unknown user", "unknown author",
		"test user", "git user", "github user", "default user", "cloud user", "ec2 default user", "super user",
		"system administrator", "deleted user", "anonymous user")
	// placeholderWords stand for nobody, whether as a name or before the @.
	placeholderWords = setOf("root", "admin", "administrator", "user", "username", "name", "you", "your", "yourname",
		"your.name", "your_email", "youremail", "your.email", "your-email", "email", "unknown", "none", "nobody",
		"anonymous", "ghost", "test", "guest", "default", "ubuntu", "debian", "centos", "ec2-user", "vagrant",
		"docker", "runner", "cloud-user", "noreply", "no-reply", "devnull", "amd", "rocm")
	generations = setOf("jr", "sr", "ii", "iii", "iv", "phd")

	// Directories add an extension and a site, as in "(x1234) TX"; people add a nickname or an employer.
	remark = regexp.MustCompile(`\(x[\dN][^)]*\).*|\([^)]*\)|\[[^]]*\]| [-|@] .*`)
	// Letters that Unicode does not take apart.
	plainLetters = strings.NewReplacer(
		"ß", "ss", "ł", "l", "ø", "o", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe", "'", "", "’", "")
)

func parseName(text string) name {
	text = strings.Trim(norm.NFC.String(text), ` "'`)
	if strings.ContainsAny(text, "([-|@") {
		text = remark.ReplaceAllString(text, " ")
	}
	var n name
	if last, first, ok := strings.Cut(text, ","); ok && !generations[fold(strings.Trim(first, " ."))] {
		text = strings.ReplaceAll(first, ",", " ") + " " + last
	}
	parts := strings.Fields(text)
	n.display = strings.Join(parts, " ")
	folded := fold(n.display)
	if isPlaceholderName(folded) || strings.Contains(folded, "@") {
		return name{}
	}
	if len(parts) == 1 {
		n.handle, n.capitalised = folded, isCapitalised(n.display)
		if !strings.Contains(folded, ".") || strings.ContainsAny(folded, digits+"_") {
			return n
		}
	}
	n.readWords(folded)
	if n.isFull() && len(parts) == 1 {
		n.display = strings.Join(strings.Fields(strings.ReplaceAll(n.display, ".", " ")), " ")
	}
	return n
}

func isPlaceholderName(folded string) bool {
	return folded == "" || placeholderNames[folded] || placeholderWords[folded]
}

func (n *name) readWords(folded string) {
	for _, word := range strings.FieldsFunc(folded, func(r rune) bool { return r == ' ' || r == '.' || r == ',' }) {
		if first, size := utf8.DecodeRuneInString(word); size == len(word) && unicode.IsLower(first) {
			n.initials += word
		} else if word = lettersAndDigits(word); word != "" {
			n.words = append(n.words, word)
		}
	}
}

// isFull reports whether there is a first and a last name.
func (n name) isFull() bool { return len(n.words) > 1 }

func (n name) lastName() string { return n.words[len(n.words)-1] }

// The combining accents of Latin letters. In other scripts a combining mark is part of the letter.
const firstAccent, lastAccent = 0x300, 0x36f

// fold drops case and accents.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if firstAccent <= r && r <= lastAccent {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return plainLetters.Replace(text)
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return r
		}
		return -1
	}, text)
}

// isCapitalised is true of "Ada", and not of "ada", "ADA", "AdaL" or "Ada99".
func isCapitalised(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && strings.TrimFunc(word[size:], unicode.IsLower) == ""
}

func setOf(words ...string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}
