package session

import (
	json "github.com/goccy/go-json"

	"pi-auto/difficulty"
	"pi-auto/transcript"
)

// The custom entries that routing leaves in a session.
const (
	stateEntry = "pi.virtual-model-state"
	holdEntry  = "pi-auto.hold"
	retryEntry = "pi-auto.retry"
)

func readNote(e *entry, event *transcript.Event) {
	switch string(e.customType) {
	case holdEntry:
		event.Kind = transcript.Held
		if json.Unmarshal(e.data, &event.Hold) != nil {
			event.Hold.Model = "(unreadable)" // a damaged hold must not release the session
		}
	case retryEntry:
		var data struct {
			Rejected []transcript.Try `json:"rejected"`
		}
		if json.Unmarshal(e.data, &data) == nil {
			event.Kind, event.Rejected = transcript.Retried, data.Rejected
		}
	case stateEntry:
		if event.State = routerState(e); event.State != nil {
			event.Kind, event.Pin = transcript.Routed, pinOfVersionOne(event.State)
		}
	}
}

func routerState(e *entry) json.RawMessage {
	var data struct {
		Provider string          `json:"provider"`
		ModelID  string          `json:"modelId"`
		State    json.RawMessage `json:"state"`
	}
	if json.Unmarshal(e.data, &data) != nil || data.Provider != "pi-router" || data.ModelID != "auto" {
		return nil
	}
	return data.State
}

// pinOfVersionOne finds a named model where the first format kept it, before holds had entries of their own.
func pinOfVersionOne(state json.RawMessage) difficulty.Pin {
	var stored struct {
		Version int            `json:"version"`
		Pin     difficulty.Pin `json:"pin"`
	}
	if json.Unmarshal(state, &stored) != nil || stored.Version != 1 {
		return ""
	}
	return stored.Pin
}
