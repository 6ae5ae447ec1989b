package workspace

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"reflect"

	"pi-auto/router"
	"pi-auto/router/subagent"
)

// A ConsentError is an untrusted project's filter that would spend the user's money.
type ConsentError struct {
	// Objection says what the filter would cost.
	Objection string
	// Agreement stands for this project with this filter. It is what the user agrees to.
	Agreement string
}

func (e *ConsentError) Error() string {
	return e.Objection + ". Nothing is sent until you agree: run /trust in Pi there, or remove the filter"
}

// A review is the last filter that was judged, as a session asks on every request.
type review struct {
	router    *router.Router
	policy    subagent.Config
	objection string
}

// Consent returns a *ConsentError if the router's narrowing needs an agreement other than the one given.
func (w *Workspace) Consent(r *router.Router, agreed string) error {
	filter := r.Config.Narrowing
	if filter.Empty() {
		return nil
	}
	agreement := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", w.Project, filter)))
	if agreement == agreed {
		return nil
	}
	policy, _, _ := w.SubagentConfig() // its error blocks every launch, and nothing else
	if w.reviewed.router != r || !reflect.DeepEqual(w.reviewed.policy, policy) {
		objection, err := objectionTo(r, policy)
		if err != nil {
			return err
		}
		w.reviewed = review{r, policy, objection}
	}
	if w.reviewed.objection == "" {
		return nil
	}
	path := filepath.Join(w.Project, w.Folder.ProjectDir(), routerFile)
	objection := fmt.Sprintf("the untrusted modelFilter in %s may cost you more: %s", path, w.reviewed.objection)
	return &ConsentError{objection, agreement}
}

func objectionTo(r *router.Router, policy subagent.Config) (string, error) {
	comparison, err := r.Compare()
	if err != nil {
		return "", err
	}
	if objection := comparison.Objection(); objection != "" {
		return objection, nil
	}
	return subagent.Objection(comparison, policy)
}
