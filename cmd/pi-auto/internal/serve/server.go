package serve

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"pi-auto/classifier"
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/hosts/pi/session"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/subagent"
	"pi-auto/router/task"
	"pi-auto/workspace"
)

// A server is the child of one Pi session. Routing state is not here but in
// the session, so a restart loses only what /auto and /model-policy recall.
type server struct {
	workspace.Workspace
	clock func() time.Time
	pool  []model.Model
	tree  session.Tree

	// router is nil until it is needed, and after a config error.
	router   *router.Router
	files    []string
	problems []string

	trouble    trouble
	taskRouted task.Route
	breaker    classifier.Breaker
	last       *render.Decision
	subagents  subagent.History

	// These belong to the request in hand.
	method, agreed string
	now            time.Time
	notices        []string
	said           map[string]bool
}

func newServer(w workspace.Workspace, clock func() time.Time) *server {
	return &server{Workspace: w, clock: clock, said: map[string]bool{}}
}

type none struct{}

type openParams struct {
	Project string            `json:"project"`
	Trusted bool              `json:"trusted"`
	Models  []json.RawMessage `json:"models"`
	// Lasting, if given, is the pool without this session's or project's scope, to be saved for the command line.
	Lasting []json.RawMessage `json:"lasting"`
}

func (s *server) open(p *openParams) {
	s.Project, s.Distrusted, s.router = p.Project, !p.Trusted, nil
	s.pool = s.physicalModels(p.Models)
	if lasting := s.physicalModels(p.Lasting); len(lasting) > 0 {
		if err := s.SaveSnapshot(lasting); err != nil {
			s.noticeOnce("the pool was not saved for the command line: " + err.Error())
		}
	}
}

func (s *server) physicalModels(texts []json.RawMessage) []model.Model {
	models := make([]model.Model, 0, len(texts))
	for _, text := range texts {
		// Pi does not check what a provider's extension lists.
		var m model.Model
		if err := json.Unmarshal(text, &m); err != nil {
			s.noticeOnce(fmt.Sprintf("%s is left out of the pool: %v", m.Key(), err))
		} else if !m.Virtual() {
			models = append(models, m)
		}
	}
	return models
}

func (s *server) notice(text string) { s.notices = append(s.notices, render.Clean(text)) }

func (s *server) noticeOnce(texts ...string) {
	for _, text := range texts {
		if text != "" && !s.said[text] {
			s.said[text] = true
			s.notice(text)
		}
	}
}

// reload reads the config again, and compiles it if it has changed.
func (s *server) reload() (*router.Router, error) {
	old := s.router
	s.router = nil
	settings, err := s.Settings()
	if err != nil {
		return nil, err
	}
	if s.files = settings.Files; old != nil && reflect.DeepEqual(old.Config, settings.Config) && slices.Equal(old.Library().Imported, settings.Library.Imported) {
		s.router = old
	} else {
		if s.router, err = router.New(settings.Config, s.pool, settings.Library); err != nil {
			return nil, err
		}
		s.problems = slices.Concat(settings.Notices, s.router.Warnings())
	}
	s.noticeOnce(settings.Notices...)
	return s.permitted()
}

// current returns the router that the turn began with.
func (s *server) current() (*router.Router, error) {
	if s.router != nil {
		return s.permitted()
	}
	return s.reload()
}

// sendsNothing lists the methods whose results lead to no request to a model.
var sendsNothing = []string{
	"check", "status", "answer", "failover", "task.menu", "subagent.command", "subagent.kept",
}

// permitted returns the router, unless an untrusted project would spend through it without the user's agreement.
func (s *server) permitted() (*router.Router, error) {
	if !slices.Contains(sendsNothing, s.method) {
		if err := s.Consent(s.router, s.agreed); err != nil {
			return nil, err
		}
	}
	return s.router, nil
}

func (s *server) need(r *router.Router) router.Need {
	need, err := s.Need(r, s.now)
	if err != nil {
		s.noticeOnce(err.Error())
	}
	return need
}

// check reports what is wrong with the config at the start of a session.
func (s *server) check(*none) (none, error) {
	_, err := s.reload()
	if err == nil {
		s.noticeOnce(s.problems...)
	}
	return none{}, err
}

type text struct {
	Text string `json:"text"`
}

func (s *server) status(*none) (text, error) {
	r, err := s.reload()
	if err != nil {
		return text{}, err
	}
	spend := 0.0
	for i := range s.tree.Replies {
		spend += max(s.tree.Replies[i].Bill.Total, 0)
	}
	for _, charge := range s.tree.Charges {
		spend += charge.Cost
	}
	return text{render.StatusOf(r, s.need(r), s.files, "Pi", s.problems).LivePage(s.last, spend).String()}, nil
}
