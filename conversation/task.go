package conversation

import (
	"cmp"

	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/task"
)

// A TaskQuery asks for the routes of a background task.
type TaskQuery struct {
	// Task may be empty, to ask for the profile itself.
	Task    string       `json:"task"`
	Profile task.Profile `json:"profile"`
	// Provider is that of the session's model.
	Provider string      `json:"provider"`
	Thinking model.Level `json:"thinking"`
	// Hold is given by a caller that sends no session.
	Hold string `json:"hold"`
}

// ResolveTask returns a task's routes. With a *task.Error, the resolution still names its profile.
func (c *Conversation) ResolveTask(q *TaskQuery) (task.Resolution, error) {
	return c.resolution(q, router.Request{Now: c.Now})
}

func (c *Conversation) resolution(q *TaskQuery, request router.Request) (task.Resolution, error) {
	if q.Task != "" {
		if err := task.CheckID(q.Task); err != nil {
			return task.Resolution{}, err
		}
	}
	r, err := c.routerToSend(request.Reason)
	if err != nil {
		return task.Resolution{}, err
	}
	config := c.Workspace.Tasks().Load()
	request.Under(c.Need(r))
	return config.Resolve(r, task.Query{
		Profile:  config.ProfileOf(q.Task, q.Profile),
		Need:     r.NeedOf(&request),
		Provider: q.Provider,
		Thinking: q.Thinking,
		Failures: router.Failures{Tried: c.trouble.trial.Models()},
		Hold:     cmp.Or(q.Hold, request.Hold.Model),
	})
}

// A TaskRouteQuery asks where one request of a task goes.
type TaskRouteQuery struct {
	TaskQuery
	Place
	Reason   router.Reason `json:"reason"`
	Previous task.Route    `json:"previous"`
}

// RouteTask routes one request of a task that runs as a conversation.
func (c *Conversation) RouteTask(q *TaskRouteQuery) (Target, error) {
	resolution, err := c.taskRoutes(q)
	if err != nil {
		return Target{}, err
	}
	if c.trouble.fresh && q.Reason != router.Direct {
		q.Reason, q.Previous = c.trouble.reason(), c.taskRouted
	}
	c.routed(q.Reason, q.Leaf)
	c.NoticeOnce(resolution.Detour)
	next := resolution.Next(q.Reason, q.Previous)
	c.tellOfSideWork(c.router, new(c.Need(c.router)), next.Endpoint, !resolution.Automatic)
	c.taskRouted = task.Route{Model: next.Key, Level: next.Level}
	return TargetOf(next), nil
}

func (c *Conversation) taskRoutes(q *TaskRouteQuery) (task.Resolution, error) {
	request, err := c.requestAt(&q.Place)
	if err != nil {
		return task.Resolution{}, err
	}
	request.Reason = q.Reason
	return c.resolution(&q.TaskQuery, request)
}
