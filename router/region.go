package router

import (
	"slices"
	"strings"
)

// Amazon Bedrock lists one model under several ids. "global.x" runs anywhere, "eu.x" only for an account
// that works in Europe, and a bare "x" is refused wherever such an inference profile exists.

// geographies gives the regions that can use each prefix, by how their names start.
var geographies = map[string][]string{
	"us": {"us-east", "us-west"}, "us-gov": {"us-gov"}, "eu": {"eu-"}, "ca": {"ca-"}, "apac": {"ap-"},
	"jp": {"ap-northeast-1", "ap-northeast-3"}, "in": {"ap-south-"},
	"au": {"ap-southeast-2", "ap-southeast-4", "ap-southeast-6"},
}

// cutGeography splits a Bedrock id into its prefix, which may be empty, and the bare id.
func cutGeography(id string) (geography, bare string) {
	if prefix, rest, _ := strings.Cut(id, "."); prefix == "global" || geographies[prefix] != nil {
		return prefix, rest
	}
	return "", id
}

// markUnreachable keeps the Bedrock ids that an account in region cannot use from being picked.
func markUnreachable(endpoints []*Endpoint, region string) {
	var bedrock []*Endpoint
	allowed := map[string]bool{}
	for _, e := range endpoints {
		if !e.Filtered && (e.Model.Provider == "amazon-bedrock" || e.Model.API == "bedrock-converse-stream") {
			bedrock = append(bedrock, e)
			if geography, _ := cutGeography(e.Model.ID); geographies[geography] != nil {
				allowed[geography] = true
			}
		}
	}
	profiled := map[string]bool{}
	for _, e := range bedrock {
		geography, bare := cutGeography(e.Model.ID)
		startsRegion := func(start string) bool { return strings.HasPrefix(region, start) }
		inRegion := slices.ContainsFunc(geographies[geography], startsRegion)
		// A filter or a scope that leaves one geography says where the user is.
		implied := region == "" && len(allowed) == 1
		switch {
		case geography == "":
		case inRegion, implied, geography == "global" && !strings.HasPrefix(region, "us-gov"):
			profiled[bare] = true
		default:
			e.unreachable = "it is for another region than the one in AWS_REGION"
		}
	}
	for _, e := range bedrock {
		if profiled[e.Model.ID] {
			e.unreachable = "Bedrock serves it through an inference profile"
		}
	}
}
