package serve

import (
	"encoding/json"
	"errors"
	"slices"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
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
	config := s.Workspace.Tasks().Load()
	problems := cleanEach(slices.Concat(config.Problems, s.Workspace.Tasks().LoadPresets().Problems))
	return taskConfigResult{config.Path, config.Missing, config.Disabled, config.Settings, problems}, nil
}

func cleanEach(texts []string) []string {
	cleaned := make([]string, len(texts))
	for i, text := range texts {
		cleaned[i] = render.Clean(text)
	}
	return cleaned
}

// taskResolve returns a profile that has no route as a result, as its caller needs the profile's name too.
func (s *server) taskResolve(query *conversation.TaskQuery) (render.TaskRoutes, error) {
	resolution, err := s.ResolveTask(query)
	view := render.TaskRoutesOf(resolution)
	if unrouted, ok := errors.AsType[*task.Error](err); ok {
		view.Error, err = unrouted, nil
	}
	return view, err
}

type taskRouteParams struct {
	conversation.TaskRouteQuery
	// Messages are those of a call outside the session.
	Messages []json.RawMessage `json:"direct"`
}

// taskRoute routes one request of the virtual model task/<profile>.
func (s *server) taskRoute(p *taskRouteParams) (target conversation.Target, err error) {
	if p.Direct, err = historyOf(p.Messages); err != nil {
		return target, err
	}
	return s.RouteTask(&p.TaskRouteQuery)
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
	r, err := s.Reload()
	if err != nil {
		return taskMenuResult{}, err
	}
	config, presets := s.Workspace.Tasks().Load(), s.Workspace.Tasks().LoadPresets()
	query, active := task.Query{Need: s.Need(r), Provider: p.Provider}, append([]render.Task{}, p.Tasks...)
	status := render.TaskStatusOf(r, config, presets, query, active)
	result := taskMenuResult{
		Tasks:    status.Tasks,
		Options:  task.Options(r),
		Presets:  presets.Names(),
		Problems: cleanEach(status.Problems),
		Revision: config.Revision,
		Status:   status.Page().String(),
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
	switch store := s.Workspace.Tasks(); {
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
