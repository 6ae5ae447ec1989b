package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"pi-auto/classifier"
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
	"pi-auto/difficulty"
	"pi-auto/eval"
	"pi-auto/hosts/logs"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/files"
	"pi-auto/router"
	"pi-auto/transcript"
)

type routeFlags struct {
	session                    string
	contextTokens, toolResults uint32
	image, explain, retry      bool
	failed                     []string
	profile                    classifier.Work
}

func (a *app) routeCommand() *cobra.Command {
	var f routeFlags
	command := &cobra.Command{
		Use:   "route [PROMPT]",
		Short: "Pick the model and level for one turn",
		Long: `Pick the model and level for one turn, and print it as pi --model takes it.
A PROMPT of - is read from stdin. Nothing is stored, and no model is called.`,
		Example: `  pi-auto route "fix the failing test"
  pi-auto route "@high find the race" --explain
  pi-auto route "ok go" --session session.jsonl --json
  pi-auto route --retry --failed openai/gpt-6.2-sol`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.action(func(command *cobra.Command, args []string) error { return a.route(command, args, &f) }),
	}
	flags := command.Flags()
	flags.StringVar(&f.session, "session", "", "take the history from `FILE`; without PROMPT, route its last user turn")
	flags.Uint32Var(&f.contextTokens, "context-tokens", 0, "set the size of the context to `N` tokens")
	flags.Uint32Var(&f.toolResults, "tool-results", 0, "set the tool results among the last 12 messages to `N`")
	flags.BoolVar(&f.image, "image", false, "the context holds an image")
	flags.BoolVar(&f.explain, "explain", false, "show each step")
	flags.BoolVar(&f.retry, "retry", false, "pick for another try, after those in --session or --failed")
	const failedUsage = "a `MODEL` whose try was turned down, as provider/id[:level]; repeatable"
	flags.StringArrayVar(&f.failed, "failed", nil, failedUsage)
	enumFlag(command, &f.profile, "profile", "the kind of work, as the classifier would give it")
	a.addThinkingFlag(command)
	return command
}

func (a *app) route(command *cobra.Command, args []string, f *routeFlags) error {
	given := command.Flags().Changed
	switch {
	case len(f.failed) > 0 && !f.retry:
		return usagef("--failed goes with --retry")
	case f.retry && len(f.failed) == 0 && (f.session == "" || len(args) > 0):
		return usagef("--retry needs --failed provider/id, or --session FILE and no PROMPT")
	case len(args) == 0 && f.session == "" && !given("context-tokens") && !given("tool-results") && !f.image && !f.retry:
		return usagef("give a PROMPT, - to read it from stdin, or --session FILE")
	}
	s, err := a.loadToPick()
	if err != nil {
		return err
	}
	request, prompt, err := a.turnOf(s.Router, args, f)
	if err != nil {
		return err
	}
	request.Under(s.need)
	request.Thinking = cmp.Or(a.thinking, request.Thinking)
	if given("context-tokens") {
		request.History.SetContextTokens(int(min(f.contextTokens, math.MaxInt32/2)))
	}
	if given("tool-results") {
		request.History.SetToolResults(int(min(f.toolResults, math.MaxInt32)))
	}
	request.Work = f.profile
	_, prompt = difficulty.CutPin(prompt)

	decision, err := s.Decide(&request)
	if err != nil {
		return err
	}
	if need := s.NeedOf(&request); !need.MetBy(decision.Endpoint) {
		a.warn(s.Caveat(&need, decision.Choice))
	}
	if detour := s.Detour(&request, decision); detour != "" {
		a.warn(detour)
	}
	switch {
	case a.asJSON:
		return a.print(struct {
			conversation.Summary
			Prompt string `json:"prompt"`
		}{conversation.SummaryOf(s.Router, &request, decision), prompt}, nil)
	case f.explain:
		return a.print(nil, render.Explanation(s.Router, &request, decision))
	}
	return a.printLine(nil, "%s", decision.Route)
}

// turnOf builds the request from the session and the prompt, and returns the prompt as typed.
func (a *app) turnOf(
	r *router.Router, args []string, f *routeFlags,
) (request router.Request, prompt string, err error) {
	var reader session.Reader
	file := &session.File{End: transcript.Start()}
	if f.session != "" {
		if file, err = reader.ReadFile(f.session); err != nil {
			return request, "", err
		}
		if !file.IsSession {
			return request, "", errors.New(file.Warnings[0])
		}
		a.warn(file.Warnings...)
	}
	moment := file.End
	if len(args) == 0 && f.session != "" {
		if moment, prompt = file.LastTurn, reader.Prompt(); moment.TurnLine == 0 {
			return request, "", fmt.Errorf("%s: has no user turn; give a PROMPT", f.session)
		}
	} else {
		if prompt, err = a.textOrStdin(strings.Join(args, " ")); err != nil {
			return request, "", err
		}
		size := difficulty.Text(prompt)
		if f.image {
			size.Images = 1
		}
		moment.AddPrompt(prompt, size)
	}
	moment.History.HasImage = moment.History.HasImage || f.image
	if request, err = eval.Resume(r, &moment, file.Replies, a.now); err != nil || !f.retry {
		return request, prompt, err
	}
	if len(args) == 0 && f.session != "" {
		request.Rejected, request.Hold = transcript.TriesSince(&moment, &file.End, file.Replies), file.End.Hold
	}
	return request, prompt, addFailed(r, &request, f)
}

func addFailed(r *router.Router, request *router.Request, f *routeFlags) error {
	for _, name := range f.failed {
		endpoint, level, err := r.Find(name)
		if err != nil {
			return fmt.Errorf("--failed: %w", err)
		}
		request.Rejected = append(request.Rejected, transcript.Try{Model: endpoint.Key, Level: level})
	}
	if len(request.Rejected) == 0 {
		return fmt.Errorf("%s: no model has answered its last prompt, so there is nothing to retry", f.session)
	}
	return nil
}

func (a *app) textOrStdin(argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	text, err := files.ReadAll("stdin", a.Stdin, logs.LineLimit)
	return strings.TrimRight(string(text), "\r\n"), err
}
