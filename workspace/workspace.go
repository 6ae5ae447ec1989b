// Package workspace finds and loads a user's files, for the command line and for live routing alike.
//
// The files lie in layers. The user's own are in the folder that their agent names. A project's lie over
// those, key by key, once the user trusts the project. Of an untrusted project only a lower budget and the filter
// count, and the filter only with the user's consent if it would cost them more.
package workspace

import (
	"time"

	"pi-auto/datasets"
	"pi-auto/router"
	"pi-auto/router/quota"
	"pi-auto/router/subagent"
	"pi-auto/router/task"
	"pi-auto/workspace/ledger"
)

const (
	routerFile = "model-router.json"
	policyFile = "model-policy.json"
)

// A Folder is where an agent keeps a user's files, with what it knows of their projects.
type Folder interface {
	// Path returns a path inside the folder.
	Path(elements ...string) string
	// ProjectDir names the folder in a project that holds the project's own files.
	ProjectDir() string
	// Trusts reports whether the user lets a project configure the agent.
	Trusts(project string) (bool, error)
	// Host returns the agent's own settings for work in a project, which may be "".
	Host(project string, trusted func() (bool, error)) router.Host
}

// A Workspace is an agent's folder and, if Project is set, a project.
type Workspace struct {
	Folder  Folder
	Project string
	// Distrusted is set when the agent itself does not trust the project.
	Distrusted bool
	// OwnOnly leaves the project's files out.
	OwnOnly bool
	// ConfigPath and PolicyPath, if set, replace both the user's and the project's file.
	ConfigPath, PolicyPath string
	// Session names the session whose budget applies. A subagent has its parent's. It is "" outside any.
	Session string
	// Account is zero for Pi, whose plans go by their providers' names.
	Account Account

	ledger   *ledger.Ledger
	library  datasets.Library
	reviewed review
}

// Found says which files a setting came from, and what was passed over.
type Found struct {
	Files   []string
	Notices []string
	// Untrusted is the project's file, if there is one and the project is not trusted.
	Untrusted string
}

// EditionsDir is where imported editions are stored.
func (w *Workspace) EditionsDir() string { return w.Folder.Path("pi-auto", "editions") }

// Library returns the bundled and imported editions.
func (w *Workspace) Library() (_ datasets.Library, err error) {
	w.library, err = w.library.Open(w.EditionsDir())
	return w.library, err
}

// Quota returns the shared store of cooldowns.
func (w *Workspace) Quota() quota.Store { return quota.Store(w.Folder.Path("quota-state.json")) }

// Tasks returns the store of task profiles.
func (w *Workspace) Tasks() task.Store { return task.StoreIn(w.Folder.Path()) }

// Need returns a need that knows the clock, the funds and the cooldowns in force. Its
// error is only a warning, as in quota.Store.Load.
func (w *Workspace) Need(r *router.Router, now time.Time) (router.Need, error) {
	need := router.Need{Now: now, Reserve: r.Config.Host.ReserveTokens, Funds: w.Funds(&r.Config.Settings, now)}
	var err error
	// A cooldown is that of Pi's sign-in.
	if r.Config.Quota.Enabled && w.Account.Plan == "" {
		need.Cooldowns, err = w.Quota().Load(now)
	}
	return need, err
}

// WritablePath returns the config file that tuning writes to.
func (w *Workspace) WritablePath() string {
	if w.ConfigPath != "" {
		return w.ConfigPath
	}
	return w.Folder.Path(routerFile)
}

// Settings are the config in force, and the editions that it can name.
type Settings struct {
	Config  router.Config
	Library datasets.Library
	Found
}

// Settings loads model-router.json. Of an untrusted project's, only the filter
// and the budget count, and only to narrow.
func (w *Workspace) Settings() (Settings, error) {
	library, err := w.Library()
	if err != nil {
		return Settings{}, err
	}
	config := router.DefaultConfig()
	config.Host = w.Host()
	found, err := w.layers(routerFile, w.ConfigPath, func(path string, text []byte) (err error) {
		config, err = config.Merge(path, text, library)
		return err
	})
	if err == nil && found.Untrusted != "" {
		err = w.narrow(&config, &found)
	}
	return Settings{config, library, found}, err
}

// Host returns what routing needs to know of the agent's own settings.
func (w *Workspace) Host() router.Host {
	project := w.Project
	if w.OwnOnly {
		project = ""
	}
	return w.Folder.Host(project, w.Trusted)
}

// SubagentConfig loads model-policy.json.
func (w *Workspace) SubagentConfig() (subagent.Config, Found, error) {
	var policy subagent.Config
	found, err := w.layers(policyFile, w.PolicyPath, func(path string, text []byte) (err error) {
		policy, err = policy.Merge(path, text)
		return err
	})
	return policy, found, err
}

// Dispatcher returns the router's subagent tiers under the policy, with its
// warnings. A stance, if given, replaces the policy's.
func (w *Workspace) Dispatcher(r *router.Router, stance *subagent.Stance) (*subagent.Dispatcher, []string, error) {
	policy, found, err := w.SubagentConfig()
	if err != nil {
		return nil, nil, err
	}
	if stance != nil {
		policy.Stance = *stance
	}
	dispatcher, err := subagent.New(r, policy)
	if err != nil {
		return nil, nil, err
	}
	return dispatcher, append(found.Notices, dispatcher.Warnings()...), nil
}
