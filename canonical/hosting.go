package canonical

import (
	"slices"
	"strings"
)

// hostingTags only say where a model runs. Any other tag may mean other weights, as a size or a
// quantisation does, or other terms, as "batch" and "free" do.
var hostingTags = []string{
	// Ollama's servers, and a trusted execution environment.
	"cloud", "tee",
	// The rule by which OpenRouter or Hugging Face picks a host.
	"nitro", "floor", "exacto", "fastest", "cheapest", "preferred",
	// A host at Hugging Face.
	"baseten", "cerebras", "cohere", "deepinfra", "featherless-ai", "fireworks-ai", "groq", "hf-inference",
	"hyperbolic", "nebius", "novita", "nscale", "ovhcloud", "publicai", "sambanova", "scaleway", "together",
	"zai-org",
}

// NamesAHost reports whether an id has a tag that says where the model runs.
func NamesAHost(id string) bool {
	id = strings.ToLower(strings.TrimSpace(id))
	return cutHosting(id) != id
}

// cutHosting removes the tags that say where a model runs, and keeps the others.
func cutHosting(name string) string {
	model, tags, tagged := strings.Cut(name, ":")
	model = strings.TrimSuffix(model, "-tee") // as Chutes writes it
	if !tagged {
		return model
	}
	kept := []string{model}
	for tag := range strings.SplitSeq(tags, ":") {
		if !slices.Contains(hostingTags, tag) {
			// Ollama has room for one tag, so it writes "120b-cloud".
			kept = append(kept, strings.TrimSuffix(tag, "-cloud"))
		}
	}
	return strings.Join(kept, ":")
}
