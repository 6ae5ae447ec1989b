package subagent

import "pi-auto/router"

// Objection describes a subagent that a narrowing makes dearer, or returns "". It tries
// every profile, since a session can switch. Fallbacks are the comparison's to judge.
func Objection(comparison router.Comparison, policy Policy) (string, error) {
	own, err := New(comparison.Own, policy)
	if err != nil {
		return "", err
	}
	narrowed, err := New(comparison.Narrowed, policy)
	if err != nil {
		return "", err
	}
	for profile := range Profile(len(goals)) {
		own.Policy.Profile, narrowed.Policy.Profile = profile, profile
		for _, tier := range Tiers {
			objection := comparison.Search(func(need router.Need) (before, after []router.Route) {
				for _, taskTokens := range []int{0, largeTask + 1} {
					usual := Decision{Tier: tier, taskTokens: taskTokens}
					changed := usual
					if own.choose(&usual, need) == nil && narrowed.choose(&changed, need) == nil {
						before, after = append(before, usual.Route), append(after, changed.Route)
					}
				}
				return before, after
			})
			if objection != "" {
				return "in a subagent, " + objection, nil
			}
		}
	}
	return "", nil
}
