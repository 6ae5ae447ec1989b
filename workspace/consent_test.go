package workspace

import (
	"errors"
	"path/filepath"
	"testing"

	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/subagent"
	"pi-auto/test/madeup"
)

// narrowed returns a workspace in an untrusted project with that filter, and its router.
func narrowed(t *testing.T, filter, config string, more ...model.Model) (*Workspace, *router.Router) {
	w := &Workspace{Folder: pi.Folder{Dir: t.TempDir()}, Project: t.TempDir()}
	testkit.Write(t, w.WritablePath(), madeup.Config)
	testkit.Write(t, filepath.Join(w.Project, ".pi", routerFile), `{"modelFilter": `+filter+`}`)
	settings, err := w.Settings()
	testkit.Check(t, err)
	merged, err := settings.Config.Merge("own", []byte("{"+config+"}"), settings.Library)
	testkit.Check(t, err)
	r, err := router.New(merged, append(madeup.Pool(), more...), settings.Library)
	testkit.Check(t, err)
	return w, r
}

func TestAFilterThatSpendsNeedsConsent(t *testing.T) {
	dear, cheap := madeup.Model("x", "y", 500, 2000, 200_000), madeup.Model("x", "y", 0.5, 2, 200_000)
	rated := func(fields string) string { return `"modelOverrides": {"x/y": {` + fields + `}}` }
	for name, c := range map[string]struct {
		filter, config string
		extra          model.Model
		want           string
	}{
		"a turn": {`{"include": ["orbit/top"]}`, "", dear, "acme/small:medium could go to orbit/top"},
		"a cheaper model in place of a named one": {
			`{"exclude": ["top"]}`, `"modeModels": {"ultra": "orbit/top"}`, dear, "your modeModels entry for ultra",
		},
		"a fallback": {
			`{"exclude": ["orbit"]}`, rated(`"intelligence": 60`), dear, "could go to x/y",
		},
		"part of a mode's band": {
			`{"exclude": ["x/y"]}`, `"quota": false, "willingness": {"medium": 0},` + rated(`"intelligence": 76`),
			cheap, "x/y:medium could go to acme/mid",
		},
		"a large context or an image": {
			`{"exclude": ["x/y"]}`, `"quota": false,` + rated(`"intelligence": 69`),
			cheap, "x/y:medium could go to acme/mid",
		},
		"some hours": {
			`{"exclude": ["x/y"]}`, rated(`"intelligence": 60, "costCoefHours": [{"hours": [2, 3], "factor": 1e-6}]`),
			dear, "give to x/y",
		},
		"a model without a score, which only subagents use": {`{"include": ["x/y"]}`, "", dear, "in a subagent"},
	} {
		t.Run(name, func(t *testing.T) {
			w, r := narrowed(t, c.filter, c.config, c.extra)
			testkit.Fails(t, w.Consent(r, ""), c.want, "/trust")
		})
	}
}

func TestAFilterThatMakesNothingDearerNeedsNoConsent(t *testing.T) {
	for _, filter := range []string{
		`{"exclude": ["top"]}`, `{"exclude": ["orbit"]}`, `{"include": ["small"]}`, `{"exclude": ["none"]}`,
	} {
		w, r := narrowed(t, filter, "")
		testkit.Check(t, w.Consent(r, ""))
	}
}

func TestBarringATiersCheapModelNeedsConsent(t *testing.T) {
	w, r := narrowed(t, `{"exclude": ["x/y"]}`, "", madeup.Model("x", "y", 0.5, 2, 200_000))
	testkit.Check(t, w.Consent(r, ""))
	testkit.Write(t, w.Folder.Path(policyFile), `{"tiers": {"oracle": "x/y"}}`)
	testkit.Fails(t, w.Consent(r, ""), "in a subagent", "x/y")
}

func TestAnAgreementCoversOneProject(t *testing.T) {
	w, r := narrowed(t, `{"include": ["top"]}`, "")
	needed, _ := errors.AsType[*ConsentError](w.Consent(r, ""))
	testkit.Check(t, w.Consent(r, needed.Agreement))
	other, r := narrowed(t, `{"include": ["top"]}`, "")
	testkit.Fails(t, other.Consent(r, needed.Agreement), "/trust")
}

func TestBarringTheParentsModelDoesNotPutItsChildrenOnIt(t *testing.T) {
	w, r := narrowed(t, `{"exclude": ["top"]}`, "")
	dispatcher, _, err := w.Dispatcher(r, nil)
	testkit.Check(t, err)
	testkit.Equal(t, "", dispatcher.Kept(&subagent.Terms{Parent: subagent.Parent{Model: "orbit/top"}}))
}
