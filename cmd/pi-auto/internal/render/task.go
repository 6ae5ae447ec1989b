package render

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-auto/conversation"
	"pi-auto/router"
	"pi-auto/router/task"
)

// TaskRoutes is a profile's routes in JSON, in the order to try them.
type TaskRoutes struct {
	Profile     task.Profile          `json:"profile"`
	Routes      []conversation.Target `json:"routes"`
	Automatic   bool                  `json:"automatic"`
	Unavailable []string              `json:"unavailable,omitempty"`
	// Error is set in a status, for a profile that has no route.
	Error *task.Error `json:"error,omitempty"`
}

// TaskRoutesOf returns a resolution's JSON.
func TaskRoutesOf(resolution task.Resolution) TaskRoutes {
	view := TaskRoutes{
		Profile:     resolution.Profile,
		Routes:      []conversation.Target{},
		Automatic:   resolution.Automatic,
		Unavailable: resolution.Unavailable,
	}
	for _, route := range resolution.Routes {
		view.Routes = append(view.Routes, conversation.TargetOf(route))
	}
	return view
}

// A Task is a background call that some extension declares.
type Task struct {
	ID             string       `json:"id"`
	Label          string       `json:"label"`
	DefaultProfile task.Profile `json:"defaultProfile"`
	// Profile is the one in effect.
	Profile task.Profile `json:"profile"`
}

// A TaskStatus is the state of task routing.
type TaskStatus struct {
	Profiles []TaskRoutes `json:"profiles"`
	Tasks    []Task       `json:"tasks"`
	Problems []string     `json:"problems"`
}

// TaskStatusOf resolves every profile. With no active tasks, it lists the assigned ones.
func TaskStatusOf(
	r *router.Router, config *task.Config, presets *task.Presets, query task.Query, active []Task,
) *TaskStatus {
	s := &TaskStatus{
		Tasks:    append([]Task{}, active...),
		Problems: append([]string{}, slices.Concat(config.Problems, presets.Problems)...),
	}
	for _, query.Profile = range task.Profiles {
		resolution, err := config.Resolve(r, query)
		view := TaskRoutesOf(resolution)
		view.Error, _ = errors.AsType[*task.Error](err)
		s.Profiles = append(s.Profiles, view)
	}
	if active == nil {
		for _, id := range slices.Sorted(maps.Keys(config.Tasks)) {
			s.Tasks = append(s.Tasks, Task{ID: id, DefaultProfile: config.Tasks[id]})
		}
	}
	for i := range s.Tasks {
		s.Tasks[i].Profile = config.ProfileOf(s.Tasks[i].ID, s.Tasks[i].DefaultProfile)
	}
	return s
}

// Summary returns the routes in a few words.
func (t *TaskRoutes) Summary() string {
	if t.Error != nil {
		return fmt.Sprintf("%s: %s", t.Error.Code, t.Error.Message)
	}
	summary := t.Routes[0].String() + ", fallback none"
	if len(t.Routes) > 1 {
		summary = t.Routes[0].String() + ", fallback " + t.Routes[1].String()
	}
	if t.Automatic {
		summary += " (automatic)"
	}
	if len(t.Unavailable) > 0 {
		summary += "; " + strings.Join(t.Unavailable, "; ")
	}
	return summary
}

// Page shows one line for each profile and task.
func (s *TaskStatus) Page() *Page {
	page := &Page{}
	for i := range s.Profiles {
		page.Line("%-9s %s", s.Profiles[i].Profile, s.Profiles[i].Summary())
	}
	if len(s.Tasks) > 0 {
		page.Section("Tasks")
	}
	for _, t := range s.Tasks {
		name := t.ID
		if t.Label != "" {
			name = t.Label + " (" + t.ID + ")"
		}
		page.Line("  %s uses %s: %s", name, t.Profile, s.Profiles[t.Profile].Summary())
	}
	addProblems(page, s.Problems)
	return page
}
