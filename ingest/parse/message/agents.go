package message

import (
	"regexp"
	"strings"
)

// agents are the coding assistants, each under its product's name. Claude, Devin and Jules are first names too, so
// they are known by their addresses, or by what follows the name.
var agents = []struct {
	product       string
	name, address *regexp.Regexp
}{
	{"Claude", starts(`claude[ :(-]+(code|opus|sonnet|haiku|claude|\d)`),
		starts(`noreply@anthropic\.com|claude\[bot]@`)},
	{"Copilot", starts(`(github )?copilot\b`), starts(`copilot(-swe-agent\[bot])?@(users\.noreply\.)?github\.com`)},
	{"Cursor", starts(`cursor\b`), starts(`cursor-?agent@|cursor\[bot]@`)},
	{"Codex", starts(`(openai )?codex\b|chatgpt`), starts(`(codex|noreply)@openai\.com|chatgpt-codex-connector`)},
	{"Gemini", starts(`(google )?gemini[ :-](cli|code|\d)`), starts(`gemini-(cli|code-assist)`)},
	{"Devin", starts(`devin ai\b`), starts(`devin-ai-integration`)},
	{"Jules", starts(`google-labs-jules`), starts(`google-labs-jules`)},
	{"Aider", starts(`aider( \(|$)`), starts(`\w+@aider\.chat`)},
	{"OpenHands", starts(`openhands\b`), starts(`openhands@`)},
	{"OpenCode", starts(`opencode\b`), starts(`\w+@opencode\.ai`)},
	{"Windsurf", starts(`windsurf\b`), starts(`\w*cascade@(windsurf|codeium)\.`)},
}

func starts(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + pattern + `)`) }

// Agent returns the product whose coding assistant an identity is, or "". The address decides before the name, as one
// product can run another's model.
func (id Identity) Agent() (product string) {
	address := strings.TrimLeft(id.Email, "0123456789+") // GitHub puts an account's number first
	for _, agent := range agents {
		if agent.address.MatchString(address) {
			return agent.product
		}
		if product == "" && (agent.name.MatchString(id.Name) || id == Identity{Name: agent.product}) {
			product = agent.product
		}
	}
	return product
}

var agentLine = starts(`[^\w>]*(?:assisted-by:|made-with:|generated (?:with|by):?) *\[?(\w[^\]<]*)`)

// readAgents takes a line such as "Assisted-by: Codex" for a co-author's.
func (m *Message) readAgents(lines []string) {
	for _, line := range lines[1:] {
		if found := agentLine.FindStringSubmatch(line); found != nil {
			if product := (Identity{Name: strings.TrimSpace(found[1])}).Agent(); product != "" {
				m.CoAuthors = appendNew(m.CoAuthors, Identity{Name: product})
			}
		}
	}
}
