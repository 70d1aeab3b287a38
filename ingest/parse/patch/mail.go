package patch

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"
)

var (
	// A mail starts with "From", which a list's archive may have escaped. "git log -p" starts with "commit".
	startLine = regexp.MustCompile(
		`(?m)^(?:>?From (?:([0-9a-f]{40}) )?.*\d\d:\d\d:\d\d.*|commit ([0-9a-f]{40})(?: \(.*\))?[ \t\r]*)$`)
	diffLine = regexp.MustCompile(`(?m)^(?:diff --git |@@ -|\*{15})`)
)

// split cuts a text into its mails or commits, and decodes each.
func split(text string) ([]string, error) {
	var pieces []string
	note := "" // what a packager wrote above the first mail
	for text != "" {
		header, body, end := nextPiece(text)
		piece := text[:end]
		text = text[end:]
		switch {
		case isEncoded(header):
			decoded, err := decodeMail(header, piece[:body], piece[body:])
			if err != nil {
				return nil, err
			}
			decoded[0] = note + decoded[0]
			pieces, note = append(pieces, decoded...), ""
		case text != "" && !startLine.MatchString(piece) && !diffLine.MatchString(piece):
			note = piece
		default:
			pieces, note = append(pieces, note+piece), ""
		}
	}
	return pieces, nil
}

// nextPiece returns the mail header that a text starts with, if any, and where its body starts and ends.
func nextPiece(text string) (header textproto.MIMEHeader, body, end int) {
	rest := strings.TrimLeft(text, "\r\n")
	if first, others, _ := strings.Cut(rest, "\n"); startLine.MatchString(first) {
		rest = others
	}
	body = len(text) - len(rest)
	if blank := blankLine.FindStringIndex(rest); blank != nil {
		if message, err := mail.ReadMessage(strings.NewReader(rest[:blank[1]])); err == nil {
			header, body = textproto.MIMEHeader(message.Header), body+blank[1]
		}
	}
	end = body
	if boundary := boundaryOf(header); boundary != "" { // an attached patch has a "From" line of its own
		end += max(0, strings.Index(text[body:], "--"+boundary+"--"))
	}
	if next := startLine.FindStringIndex(text[end:]); next != nil {
		return header, body, end + next[0]
	}
	return header, body, len(text)
}

var blankLine = regexp.MustCompile(`\n[ \t\r]*\n`)

func boundaryOf(header textproto.MIMEHeader) string {
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // no type, no parts
	return parameters["boundary"]
}

func encodingOf(header textproto.MIMEHeader) string {
	return strings.ToLower(header.Get("Content-Transfer-Encoding"))
}

func isEncoded(header textproto.MIMEHeader) bool {
	return boundaryOf(header) != "" || encodingOf(header) == "base64" || encodingOf(header) == "quoted-printable"
}

// decodeMail returns the pieces of a mail's body, the first of them under the mail's own head.
func decodeMail(header textproto.MIMEHeader, head, body string) ([]string, error) {
	text, err := decode(header, strings.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("the mail cannot be decoded: %w", err)
	}
	pieces, err := split(text)
	if err != nil || len(pieces) == 0 {
		return []string{head}, err
	}
	if !startLine.MatchString(pieces[0]) {
		pieces[0] = head + pieces[0]
	}
	return pieces, nil
}

// decode returns the text of a body, or that of all its parts but those in HTML, which repeat another.
func decode(header textproto.MIMEHeader, body io.Reader) (string, error) {
	switch encodingOf(header) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	boundary := boundaryOf(header)
	if boundary == "" {
		text, err := io.ReadAll(body)
		return string(text), err
	}
	var all strings.Builder
	for parts := multipart.NewReader(body, boundary); ; {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return all.String(), nil
		} else if err != nil {
			return "", err
		}
		if !strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			text, err := decode(part.Header, part)
			if err != nil {
				return "", err
			}
			all.WriteString(text + "\n")
		}
	}
}
