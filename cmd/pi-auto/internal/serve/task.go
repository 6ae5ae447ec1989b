package serve

import (
	"cmp"
	"errors"
	"slices"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/task"
)

type taskConfigResult struct {
	Path     string        `json:"path"`
	Missing  bool          `json:"missing"`
	Disabled bool          `json:"disabled"`
	Value    task.Settings `json:"value"`
	// Problems are those of the config and of the presets.
	Problems []string `json:"problems"`
}

func (s *server) taskConfig(*none) (taskConfigResult, error) {
	config := s.Tasks().Load()
	problems := cleanEach(slices.Concat(config.Problems, s.Tasks().LoadPresets().Problems))
	return taskConfigResult{config.Path, config.Missing, config.Disabled, config.Settings, problems}, nil
}

func cleanEach(texts []string) []string {
	cleaned := make([]string, len(texts))
	for i, text := range texts {
		cleaned[i] = render.Clean(text)
	}
	return cleaned
}

type taskParams struct {
	// Task may be empty, to ask for the profile itself.
	Task    string       `json:"task"`
	Profile task.Profile `json:"profile"`
	// Provider is that of the session's model.
	Provider string      `json:"provider"`
	Thinking model.Level `json:"thinking"`
	// Hold is given by a caller that sends no session.
	Hold string `json:"hold"`
}

func (s *server) resolution(p *taskParams, load func() (*router.Router, error), request router.Request) (task.Resolution, error) {
	if p.Task != "" {
		if err := task.CheckID(p.Task); err != nil {
			return task.Resolution{}, err
		}
	}
	r, err := load()
	if err != nil {
		return task.Resolution{}, err
	}
	config := s.Tasks().Load()
	request.Now, request.Cooldowns = s.now, s.need(r).Cooldowns
	return config.Resolve(r, task.Query{
		Profile:  config.ProfileOf(p.Task, p.Profile),
		Need:     r.NeedOf(&request),
		Provider: p.Provider,
		Thinking: p.Thinking,
		Failures: router.Failures{Tried: s.trouble.trial.Models()},
		Hold:     cmp.Or(p.Hold, request.Hold.Model),
	})
}

// taskResolve returns a profile that has no route as a result, as its caller needs the profile's name too.
func (s *server) taskResolve(p *taskParams) (render.TaskRoutes, error) {
	resolution, err := s.resolution(p, s.reload, router.Request{})
	view := render.TaskRoutesOf(resolution)
	if unrouted, ok := errors.AsType[*task.Error](err); ok {
		view.Error, err = unrouted, nil
	}
	return view, err
}

type taskRouteParams struct {
	taskParams
	conversation
	Reason   router.Reason `json:"reason"`
	Previous task.Route    `json:"previous"`
}

// taskRoute routes one request of the virtual model task/<profile>.
func (s *server) taskRoute(p *taskRouteParams) (render.Target, error) {
	resolution, err := s.taskRoutes(p)
	if err != nil {
		return render.Target{}, err
	}
	if s.trouble.fresh && p.Reason != router.Direct {
		p.Reason, p.Previous = s.trouble.reason(), s.taskRouted
	}
	s.routed(p.Reason, p.Leaf)
	s.noticeOnce(resolution.Detour)
	next := resolution.Next(p.Reason, p.Previous)
	s.taskRouted = task.Route{Model: next.Key, Level: next.Level}
	return render.TargetOf(next), nil
}

func (s *server) taskRoutes(p *taskRouteParams) (task.Resolution, error) {
	load := s.current
	if p.Reason == router.UserTurn {
		load = s.reload
	}
	request, _, err := s.requestIn(&p.conversation)
	if err != nil {
		return task.Resolution{}, err
	}
	return s.resolution(&p.taskParams, load, request)
}

type taskMenuParams struct {
	Provider string        `json:"provider"`
	Tasks    []render.Task `json:"tasks"`
}

type menuProfile struct {
	Name    task.Profile `json:"name"`
	Summary string       `json:"summary"`
	// TakesFallback is false for fav.
	TakesFallback bool `json:"takesFallback"`
}

type taskMenuResult struct {
	Profiles []menuProfile `json:"profiles"`
	Tasks    []render.Task `json:"tasks"`
	Options  []task.Option `json:"options"`
	Presets  []string      `json:"presets"`
	Problems []string      `json:"problems"`
	Revision string        `json:"revision"`
	Status   string        `json:"status"`
}

// taskMenu returns all that /task-models shows.
func (s *server) taskMenu(p *taskMenuParams) (taskMenuResult, error) {
	r, err := s.reload()
	if err != nil {
		return taskMenuResult{}, err
	}
	config, presets := s.Tasks().Load(), s.Tasks().LoadPresets()
	status := render.TaskStatusOf(r, config, presets, task.Query{Need: s.need(r), Provider: p.Provider}, append([]render.Task{}, p.Tasks...))
	result := taskMenuResult{
		Tasks: status.Tasks, Options: task.Options(r), Presets: presets.Names(), Problems: cleanEach(status.Problems), Revision: config.Revision, Status: status.Page().String(),
	}
	for i, profile := range task.Profiles {
		summary := status.Profiles[i].Summary()
		if failure := status.Profiles[i].Error; failure != nil && failure.Code != task.NoRoute {
			summary = "not configured"
		}
		result.Profiles = append(result.Profiles, menuProfile{profile, render.Clean(summary), profile != task.Fav})
	}
	return result, nil
}

// taskSaveParams has exactly one of Routes, Task, ApplyPreset and SavePreset.
type taskSaveParams struct {
	task.Terms
	// Profile is nil to remove a task's assignment.
	Profile     *task.Profile `json:"profile"`
	Routes      *task.Routes  `json:"routes"`
	Task        string        `json:"task"`
	ApplyPreset string        `json:"applyPreset"`
	SavePreset  string        `json:"savePreset"`
}

func (s *server) taskSave(p *taskSaveParams) (none, error) {
	switch store := s.Tasks(); {
	case p.Routes != nil && p.Profile != nil:
		return none{}, store.SetProfile(*p.Profile, *p.Routes, p.Terms)
	case p.Task != "":
		return none{}, store.Assign(p.Task, p.Profile, p.Terms)
	case p.ApplyPreset != "":
		return none{}, store.ApplyPreset(p.ApplyPreset, p.Terms)
	default:
		return none{}, store.SavePreset(p.SavePreset, p.Terms)
	}
}
